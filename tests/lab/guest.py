"""A host with a kernel of its own, under QEMU's software emulation."""

import shlex

from .cache import cached, call, digest, require
from .host import Host
from .roots import add_layer, add_packages, binds_of, in_namespaces, overlay_script, root_layers

_SYSTEM_PACKAGES = ["linux-image-amd64", "tiny-initramfs", "systemd-sysv", "udev", "dbus", "iproute2", "kmod"]
_DISK_PACKAGES = ["btrfs-progs", "dosfstools", "e2fsprogs", "fdisk"]

# Emulation makes every process at boot costly, so the network is three commands and idle services are masked.
_CONFIGURE = """
mktirfs -o /lab-initrd -m no -M no --include-modules=virtio_pci,virtio_blk,crc32c_generic,ext4 "$(ls /lib/modules)"
cp /boot/vmlinuz-* /lab-kernel
echo '/dev/vda / ext4 defaults,noatime 0 0' > /etc/fstab
cat > /etc/systemd/system/lab-network.service <<END
[Unit]
Before=ssh.service
[Service]
Type=oneshot
ExecStart=modprobe virtio_net
ExecStart=ip address add 10.0.2.15/24 dev eth0
ExecStart=ip link set eth0 up
[Install]
WantedBy=multi-user.target
END
systemctl enable lab-network
systemctl mask getty.target e2scrub_reap.service timers.target systemd-logind.service systemd-pstore.service \\
    systemd-random-seed.service systemd-binfmt.service systemd-journal-flush.service systemd-update-utmp.service \\
    dev-hugepages.mount dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount sys-kernel-config.mount \\
    sys-fs-fuse-connections.mount modprobe@.service
echo 0123456789abcdef0123456789abcdef > /etc/machine-id
"""


class Guest(Host):
    # With a thread for each CPU, a JVM now and then dies of an illegal instruction.
    MACHINE = ["qemu-system-x86_64", "-accel", "tcg,thread=single", "-cpu", "Nehalem"]
    KERNEL_OPTIONS = "root=/dev/vda rootfstype=ext4 rw console=ttyS0 quiet net.ifnames=0 mitigations=off no_timer_check"

    def image(self):
        """A folder with lab-kernel, lab-initrd and root.img."""
        require("qemu-system-x86")
        return _image(self.spec)

    def create(self):
        require("qemu-utils", "e2fsprogs")
        image = self.image()
        for name in ("lab-kernel", "lab-initrd"):
            (self.folder / name).symlink_to(image / name)
        call("qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", image / "root.img", self.folder / "root.qcow2")
        for disk in self.spec.disks:
            call("truncate", f"--size={disk['size_mb']}M", self.folder / f"{disk['name']}.img")
        self.boot()
        self.run(["sh", "-euc", self._identity_script() + self._mount_script() + "\nsync"], root=True)

    def boot(self, without=()):
        """Start a guest that is off, with the named disks pulled."""
        spec = self.spec
        argv = [*self.MACHINE, "-nodefaults", "-display", "none", "-serial", "stdio"]
        argv += ["-no-reboot", "-m", spec.memory_mb, "-smp", spec.cpus, "-device", "virtio-rng-pci"]
        argv += ["-kernel", "lab-kernel", "-initrd", "lab-initrd"]
        argv += ["-append", f"{self.KERNEL_OPTIONS} systemd.hostname={self.name} {self.spec.kernel_options}"]
        argv += ["-netdev", f"user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{self.port}-:22"]
        argv += ["-device", "virtio-net-pci,netdev=net,romfile="]
        argv += ["-drive", "id=root,if=none,file=root.qcow2,cache=unsafe", "-device", "virtio-blk-pci,drive=root"]
        if any(disk.get("bus") == "usb" for disk in spec.disks):
            argv += ["-device", "qemu-xhci"]
        for disk in spec.disks:
            name, device = disk["name"], "usb-storage" if disk.get("bus") == "usb" else "virtio-blk-pci"
            if name not in without:
                argv += ["-drive", f"id={name},if=none,format=raw,file={name}.img,cache=unsafe"]
                argv += ["-device", f"{device},drive={name},serial={name}"]
        for index, (source, _) in enumerate(binds_of(spec)):
            argv += ["-virtfs", f"local,path={source},mount_tag=bind{index},security_model=none,readonly=on"]
        self._launch(argv)

    def shut_down(self):
        self.run("systemctl poweroff", root=True, check=False)
        self._wait_until_off()

    def reboot(self, without=()):
        self.shut_down()
        self.boot(without)

    def disk(self, name):
        """The guest's path for one of its disks, once that has appeared."""
        wait = f"until ls /dev/disk/by-id/*[-_]{name}{{,-0:0}} 2> /dev/null | grep .; do sleep 1; done"
        return self.run(wait).stdout.strip()

    def _mount_script(self):
        mounts = [("tmpfs", path, "tmpfs", options) for path, options in self.spec.tmpfs_mounts()]
        for index, (_, path) in enumerate(binds_of(self.spec)):
            mounts.append((f"bind{index}", path, "9p", "ro,trans=virtio,cache=loose,msize=512000"))
        script = ""
        for source, path, kind, options in mounts:
            line = " ".join([source, path.replace(" ", r"\040"), kind, options])
            script += f"printf '%s\\n' {shlex.quote(line)} >> /etc/fstab; mount --mkdir {shlex.quote(path)}\n"
        return script


def _image(spec):
    layers = add_packages(root_layers(spec.suite, ["g++"], spec.python), _SYSTEM_PACKAGES + _DISK_PACKAGES)
    layers = add_packages(add_layer(layers, "guest", _CONFIGURE), spec.packages)

    def build(folder):
        pack = "cp root/lab-kernel root/lab-initrd .\nmke2fs -q -t ext4 -O ^orphan_file -d root root.img 16G"
        call(*in_namespaces(overlay_script(layers) + pack), cwd=folder)

    return cached(f"guest-{digest(str(layers[0]))}", build)
