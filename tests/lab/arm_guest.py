"""An aarch64 guest. No ARM program runs on this machine: its root is only extracted here, and finished in the guest."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from .cache import cached, call, digest, require
from .debian import download_system
from .guest import Guest
from .keys import key_folder
from .roots import configure_sshd

_PACKAGES = ["apt", "g++", "mawk", "mount", "openssh-server", "passwd", "procps", "python3", "sudo", "tini"]
_BOOT_PACKAGES = ["linux-image-cloud-arm64", "tiny-initramfs", "busybox-static"]
_SOURCES = "".join(f"deb http://deb.debian.org/debian bookworm{part} main\n" for part in ("", "-updates"))
_MODULES = ["virtio_pci", "virtio_blk", "virtio_net", "virtio_rng", "crc32c_generic", "ext4"]

_INITRD_SCRIPT = """#!/busybox sh
for module in /modules/*; do /busybox insmod $module; done
/busybox mount -t devtmpfs dev /dev
until [ -e /dev/vda ]; do /busybox sleep 0.1; done
/busybox mount -t ext4 -o noatime /dev/vda /root
exec /busybox switch_root /root /lab-init
"""

# The packages' own scripts would take a quarter of an hour under emulation, so this does the little that counts.
_FINISH = """
    ldconfig
    cp /usr/share/base-passwd/passwd.master /etc/passwd
    cp /usr/share/base-passwd/group.master /etc/group
    cp /usr/share/libc-bin/nsswitch.conf /etc
    for part in auth account password session; do echo $part required pam_permit.so > /etc/pam.d/common-$part; done
    cp /etc/pam.d/common-session /etc/pam.d/common-session-noninteractive
    pwconv
    useradd --system sshd
    useradd --create-home --shell /bin/bash --password '*' builder
    for pair in mawk:awk gcc:cc g++:c++ which.debianutils:which; do ln -s ${pair%:*} /usr/bin/${pair#*:}; done
    for tool in /usr/lib/jvm/default-java/bin/*; do [ ! -e $tool ] || ln -s $tool /usr/bin; done
    echo '/dev/vda / ext4 defaults,noatime 0 0' > /etc/fstab
    python3 -m compileall -q -x 'lib2to3|pydoc_data|/test/' /usr/lib/python3.*
"""

_INIT = f"""#!/bin/sh -e
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t devtmpfs dev /dev
mount -t tmpfs -o mode=755 run /run
mkdir /dev/pts /dev/shm /run/sshd
mount -t devpts devpts /dev/pts
mount -t tmpfs shm /dev/shm
ln -s /proc/self/fd /dev/fd
for pair in 0:stdin 1:stdout 2:stderr; do ln -s fd/${{pair%:*}} /dev/${{pair#*:}}; done
if [ ! -e /lab-finished ]; then
{_FINISH}
    touch /lab-finished
    mount -o remount,ro /
    echo The root is finished.
    exec busybox poweroff -f
fi
hostname "$(sed 's/.*hostname=//' /proc/cmdline)"
busybox ip link set lo up
busybox ip address add 10.0.2.15/24 dev eth0
busybox ip link set eth0 up
exec tini -- /usr/sbin/sshd -De
"""


class ArmGuest(Guest):
    # The CPU of a TX1 and a Nano. It has no pointer authentication, which is very slow to emulate.
    MACHINE = ["qemu-system-aarch64", "-machine", "virt", "-accel", "tcg,thread=single", "-cpu", "cortex-a57"]
    KERNEL_OPTIONS = "console=ttyAMA0 quiet panic=-1 mitigations=off"

    def image(self):
        require("qemu-system-arm", "kmod", "cpio")
        debs = packages(self.spec.packages)

        def build(folder):
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                root = _extract(debs, Path(scratch, "root"))
                shutil.copy(next(root.glob("boot/vmlinuz-*")), folder / "lab-kernel")
                _pack_initrd(root, Path(scratch, "initrd"), folder / "lab-initrd")
                call("mke2fs", "-q", "-t", "ext4", "-O", "^orphan_file", "-d", root, folder / "root.img", "8G")
            self._finish(folder)

        key = digest(debs.name, _INITRD_SCRIPT, _INIT, _SOURCES, (key_folder() / "host.pub").read_text())
        return cached(f"guest-arm64-{key}", build)

    def shut_down(self):
        self.run("sync; busybox poweroff -f", root=True, check=False)
        self._wait_until_off()

    def _finish(self, folder):
        argv = [*self.MACHINE, "-nodefaults", "-display", "none", "-serial", "stdio", "-no-reboot", "-m", "512"]
        argv += ["-kernel", "lab-kernel", "-initrd", "lab-initrd", "-append", self.KERNEL_OPTIONS]
        argv += ["-drive", "id=root,if=none,format=raw,file=root.img", "-device", "virtio-blk-pci,drive=root"]
        console = call(*argv, cwd=folder, timeout=3600)
        if "The root is finished." not in console:
            raise RuntimeError(f"The aarch64 root was not finished:\n{console[-4000:]}")


def packages(more):
    names = sorted({*_PACKAGES, *_BOOT_PACKAGES, *more})
    return cached(f"debs-arm64-{digest(names)}", lambda folder: download_system(folder, "bookworm", "arm64", names))


def _extract(debs, root):
    """With dpkg's record of what is there, which the product reads."""
    paragraphs = []
    for deb in sorted(debs.glob("*.deb")):
        call("dpkg-deb", "--extract", deb, root)
        paragraphs.append(_register(deb, root))
    (root / "var/lib/dpkg/status").write_text("\n".join(paragraphs))
    (root / "var/lib/dpkg/info/format").write_text("1\n")
    (root / "etc/apt/sources.list").write_text(_SOURCES)
    configure_sshd(root)
    _write_script(root / "lab-init", _INIT)
    return root


def _register(deb, root):
    """Writes the list of the package's files, and returns its paragraph of dpkg's status."""
    fields, info = call("dpkg-deb", "--field", deb), root / "var/lib/dpkg/info"
    name = deb.name.partition("_")[0] + ":arm64" * ("\nMulti-Arch: same" in fields)
    paths = call("sh", "-c", 'dpkg-deb --fsys-tarfile "$0" | tar -t --quoting-style=literal', deb).splitlines()
    info.mkdir(parents=True, exist_ok=True)
    (info / f"{name}.list").write_text("".join(f"{path[1:].rstrip('/') or '/.'}\n" for path in paths))
    settings = [path[1:] for path in paths if path.startswith("./etc/") and not (root / path).is_symlink()]
    sums = "".join(
        f" {path} {hashlib.md5(file.read_bytes()).hexdigest()}\n"
        for path in settings
        if (file := root / path[1:]).is_file()
    )
    return f"{fields}Status: install ok installed\n" + f"Conffiles:\n{sums}" * bool(sums)


def _pack_initrd(root, folder, initrd):
    for name in ("dev", "modules", "root"):
        (folder / name).mkdir(parents=True)
    (release,) = (path.name for path in (root / "lib/modules").iterdir())
    call("depmod", "--basedir", root, release)
    needed = call("modprobe", "--dirname", root, "--set-version", release, "--show-depends", "--all", *_MODULES)
    modules = dict.fromkeys(line.split()[1] for line in needed.splitlines() if line.startswith("insmod"))
    for position, module in enumerate(modules):
        shutil.copy(module, folder / f"modules/{position:02}.ko")
    shutil.copy(root / "bin/busybox", folder)
    _write_script(folder / "init", _INITRD_SCRIPT)
    call("sh", "-c", 'find . | cpio --create --format=newc > "$0"', initrd, cwd=folder)


def _write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)
