"""A Debian 13 machine builds for Debian 11 hosts of its own architecture, in a copy of their system."""

import json
import re
from pathlib import Path

import lab
import pytest
from lab import toolkits
from support import fleet, projects, terminal
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("build-on")

COPY = "edgebuild/copies/debian-11-x86_64"
OWN = f"{COPY}/.edgebuild-copy"
SECRET = "zq7-planted-secret"
PLACES = """
/root/.bash_history /home/builder/.netrc /home/builder/.ssh/id_rsa /home/builder/.config/pip/pip.conf
/etc/shadow- /etc/ssh/ssh_host_rsa_key /etc/ssl/private/site.key /etc/ssl/certs/site.pem /etc/environment
/etc/NetworkManager/system-connections/home /etc/wpa_supplicant/wpa_supplicant.conf /etc/netplan/01.yaml
/etc/apt/auth.conf.d/private.conf /etc/wireguard/wg0.conf /etc/default/my-app /etc/profile.d/tokens.sh /etc/npmrc
/var/log/auth.log /var/lib/docker/config.json /var/cache/debconf/passwords.dat /var/backups/shadow.bak /var/mail/root
/opt/my-app/.env /srv/www/config.php /tmp/dump.sql /usr/local/etc/my-app.conf /usr/local/bin/backup.sh
/usr/local/share/my-app/token /usr/local/src/my-app/.env /usr/lib/systemd/system/my-app.service /usr/bin/my-script
/usr/local/lib/python3.9/dist-packages/my_app/settings.py /usr/lib/python3/dist-packages/my_settings.py
/usr/share/my-app/key.pem /usr/local/lib/my-app/credentials.json /var/lib/dpkg/info/my-app.postinst
/usr/local/include/private/deep/key.h
"""
PLANT = f"""
for path in {" ".join(PLACES.split())}; do mkdir -p "${{path%/*}}"; echo '# {SECRET}' >> "$path"; done
echo 'Acquire::https::Proxy::example.org "http://user:{SECRET}@example.org";' > /etc/apt/apt.conf.d/90proxy
echo 'deb https://user:{SECRET}@example.org/debian bullseye main' > /etc/apt/sources.list.d/login.list
echo 'deb https://example.org/{SECRET}/debian bullseye main' > /etc/apt/sources.list.d/token.list
printf '[search]\\nindex = https://user:{SECRET}@example.org\\n' >> /etc/pip.conf
chown -R builder /usr/local/include/private; chmod 700 /usr/local/include/private
useradd --comment {SECRET} --password {SECRET} someone
"""
# But for Ansible's temporary folder, and the record of logins.
STATE = (
    "find / -xdev -path /home/builder/.ansible -prune -o -path /home/builder -o -path /tmp -o -path /var/log -prune -o "
    "-printf '%p %s %C@\\n' | sort"
)
PROGRAM = (
    '#include <stdio.h>\n#include <features.h>\nint main(void) { printf("%d %d\\n", __GLIBC_MINOR__, __GNUC__); }\n'
)
MAKEFILE = """app: app.c
\t{first}
\t$(CC) $(CFLAGS) -o $@ app.c
install: app
\tinstall -D app $(DESTDIR)/usr/bin/app
"""
LOOKS_AROUND = (
    "test $$(id -u) != 0 && ! ls /home/builder/canary && ! touch /usr/include/new.h && ! touch /home/builder/new "
    "&& ! ls /usr/lib/python3.13 && touch $$HOME/own /tmp/own"
)
WAITS = "touch $$HOME/reached; until rm $$HOME/go; do sleep 0.2; done 2> /dev/null"


def board(name="board", **options):
    variables = {"build_on": "workstation", **options.pop("vars", {})}
    return lab.Spec(name, **{"suite": "bullseye", "packages": ["g++", "make", "ccache"], "vars": variables, **options})


def machine(**variables):
    return lab.Spec("workstation", suite="trixie", sudo="none", vars=variables)


@pytest.fixture(scope="module")
def hosts():
    with lab.hosts(board(packages=[], sudo="none"), machine()) as hosts:
        yield hosts


def recipe(folder, name, first="true", **keys):
    return projects.recipe(folder, name, "make", {"app.c": PROGRAM, "Makefile": MAKEFILE.format(first=first)}, **keys)


def says(host, name):
    return host.run(f".local/opt/{name}/current/bin/app").stdout.strip()


def has_reached(workstation):
    return not workstation.run(f"rm {OWN}/scratch/home/reached", check=False).returncode


def test_the_result_is_the_boards_while_its_secrets_stay_and_nothing_on_it_changes(hosts, tmp_path):
    old, workstation = hosts
    old.run(PLANT, root=True)
    workstation.run("touch canary")
    before, app = old.run(STATE, root=True).stdout, recipe(tmp_path, "app", LOOKS_AROUND)
    output = terminal.run("build", hosts, "--limit", "board", "--skip-tags", "install", build_recipe=app)
    assert "Packages to add to the copy: make g++" in output
    assert set(old.run(STATE, root=True).stdout.splitlines()) ^ set(before.splitlines()) == set()
    hashes = old.run("cut -d: -f2 /etc/shadow | grep '^[$]'", root=True).stdout.split()
    search = ["grep", "-rlF", *(f"-e{word}" for word in [SECRET, *hashes]), "edgebuild"]
    assert (len(hashes), workstation.run(search, check=False).stdout) == (1, "")

    # A board that would build by itself finds the same result in the store.
    output = terminal.run("build", [terminal.alias(old, "board", build_on="")], build_recipe=app)
    assert "this host installs it from the store" in output
    assert says(old, "app") == "31 10"
    assert [one["builder"]["name"] for one in fleet.entries(old).values()] == ["workstation"]
    assert old.run("which gcc make; ls edgebuild", check=False).stdout == ""


@pytest.mark.slow
def test_only_differences_are_copied_and_what_lies_outside_is_named(hosts, tmp_path):
    old, workstation = hosts
    first = recipe(tmp_path, "first")
    assert "would change" in terminal.run("build", hosts, "--check", build_recipe=first)
    terminal.run("rehearse", hosts, build_recipe=first)
    (report,) = Path(old.variables()["build_store"]).glob("reports/*-rehearse-*.txt")
    assert not re.search(r"workstation|/home/builder", report.read_text())
    terminal.run("build", hosts, build_recipe=first)
    old.run("mkdir -p /opt/sdk; echo '#define SDK 1' > /opt/sdk/sdk.h; touch /usr/local/include/new.h", root=True)
    workstation.run(f"rm {OWN}/base/bin/sed; touch {OWN}/base/usr/include/stale.h")
    uses = recipe(tmp_path, "uses", "! ls /usr/include/stale.h", environment={"CFLAGS": "-include /opt/sdk/sdk.h"})
    assert "The build uses /opt/sdk/sdk.h, which" in terminal.run("plan", hosts, expect=2, build_recipe=uses)
    assert "copied 3 files" in terminal.run("build", hosts, build_recipe=uses, build_on_paths="/opt/sdk")
    assert says(old, "uses") == "31 10"

    old.run("cd /opt/sdk; echo '#define SDK 2' > new; touch -r sdk.h new; mv new sdk.h", root=True)
    terminal.run(
        "build", hosts, build_recipe=recipe(tmp_path, "anew", "grep 2 /opt/sdk/sdk.h"), build_on_paths="/opt/sdk"
    )


@pytest.mark.slow
def test_what_a_project_would_find_only_on_the_board_is_named_and_not_gone_without(hosts, tmp_path):
    places = ["/opt/Bar/lib/cmake/Bar/BarConfig.cmake", "/usr/local/bin/foo-config", "/usr/local/share/app/table.csv"]
    for place in places:
        hosts[0].run(f"install -D /dev/null {place}", root=True)
    looks = (
        "find_package(Bar QUIET)\nfind_program(GEN foo-config)\nfind_file(TAB table.csv PATHS /usr/local/share/app)\n"
    )
    cmake = f"project(app C)\n{looks}find_package(Absent QUIET)\nadd_executable(app app.c)\ninstall(TARGETS app)\n"
    cmake += 'target_compile_definitions(app PRIVATE FOUND="${Bar_FOUND} ${GEN} ${TAB}")\n'
    files = {"CMakeLists.txt": cmake, "app.c": "#include <stdio.h>\nint main(void) { puts(FOUND); }\n"}
    finds = projects.recipe(tmp_path, "finds", "cmake", files)
    output = terminal.run("build", hosts, expect=2, build_recipe=finds)
    assert all(name in output for name in ("CMake package Bar", "program foo-config", "file table.csv"))
    assert "Absent" not in output
    terminal.run(
        "build", hosts, build_recipe=finds, build_on_paths=["/opt/Bar", places[1]], build_on_without="table.csv"
    )
    assert says(hosts[0], "finds") == f"1 {places[1]} TAB-NOTFOUND"


@pytest.mark.slow
def test_two_groups_take_turns_and_a_job_there_is_shown_stopped_resumed_and_cleaned(tmp_path):
    slow, quick = recipe(tmp_path, "slow", WAITS), recipe(tmp_path, "quick")
    specs = [board(vars={"build_recipe": str(slow)}), board("new", suite="bookworm", vars={"build_recipe": str(quick)})]
    with lab.hosts(*specs, board("twin", vars={"build_recipe": str(quick)}), machine()) as hosts:
        old, new, twin, workstation = hosts
        terminal.run("build", hosts, "--limit", "board", build_wait="no")
        wait_until(lambda: has_reached(workstation))
        terminal.run("build", hosts, build_wait="no")
        status = terminal.run("status", hosts)
        assert re.search("slow-build on workstation: .*running", status)
        assert re.search("quick-build on workstation: .*waiting for another group's build", status)
        assert "slow-build is still running" in terminal.run("clean", hosts, "--limit", "board", expect=2)

        assert "its job was stopped" in terminal.run("stop", hosts, "--limit", "board")
        with terminal.started("build", hosts) as running:
            running.wait_until(lambda: has_reached(workstation))
            workstation.run(f"touch {OWN}/scratch/home/go")
            running.finish()
        assert [says(old, "slow"), says(twin, "quick"), says(new, "quick")] == ["31 10", "31 10", "36 12"]

        workstation.run(f"echo mine > {COPY}/notes.txt")
        terminal.run("clean", hosts, "--limit", "new")
        assert workstation.run("ls edgebuild/copies").stdout == "debian-11-x86_64\n"
        assert f"{COPY}/notes.txt" in terminal.run("clean", hosts)
        assert workstation.run("find edgebuild -not -type d").stdout == f"{COPY}/notes.txt\n"


@pytest.mark.slow
def test_a_lost_machine_is_named_and_a_board_takes_over_only_where_allowed(tmp_path):
    slow = recipe(tmp_path, "slow", WAITS)
    with lab.hosts(board(), machine(build_reconnect_timeout="1s")) as hosts:
        old, workstation = hosts
        old.run("touch go")
        for fallback, status in (("no", 2), ("yes", 0)):
            with terminal.started("build", hosts, build_recipe=slow, build_on_fallback=fallback) as running:
                running.wait_until(lambda: has_reached(workstation))
                workstation.power_cut()
                output = running.finish(status)
            assert "workstation failed to build slow" in output
            assert "UNREACHABLE" not in output
            if status:
                assert "workstation, which build_on names, has failed" in terminal.run(
                    "plan", hosts, expect=2, build_recipe=slow
                )
                assert fleet.have_built([old]) == []
                workstation.boot()
        assert says(old, "slow") == "31 10"


@pytest.mark.slow
def test_a_library_of_the_board_is_not_upgraded_in_its_copy(tmp_path):
    with lab.hosts(board(suite="bookworm"), machine()) as hosts:
        older = "sed -i '/^Package: zlib1g$/,/^$/s/^Version: .*/Version: 1:1.2.13.dfsg-0/' /var/lib/dpkg/status"
        hosts[0].run(older, root=True)
        zipped, refusal = recipe(tmp_path, "zipped", packages=["zlib1g-dev"]), "need a newer zlib1g than the board has"
        assert refusal in terminal.run("build", hosts, expect=2, build_recipe=zipped)
        # With apt's indexes on the board, the plan knows it.
        hosts[0].run("apt-get update", root=True)
        assert refusal in terminal.run("plan", hosts, expect=2, build_recipe=zipped)


@pytest.mark.slow
def test_the_boards_nvcc_compiles_for_the_boards_gpu(tmp_path):
    place = f"/usr/local/cuda-{toolkits.NEW}"
    files = {
        "app.cu": "#include <cstdio>\n__global__ void twice(int *n) { *n *= 2; }\n"
        'int main() { std::printf("%d %d %d\\n", __GLIBC_MINOR__, __CUDACC_VER_MINOR__, __CUDA_ARCH_LIST__); }\n',
        "Makefile": MAKEFILE.replace("app.c", "app.cu").replace("$(CC)", "nvcc -arch=native").format(first="true"),
    }
    kernel = projects.recipe(tmp_path, "kernel", "make", files, cuda=True, compute_capability="8.7")
    with lab.hosts(board(packages=[], binds=[f"{toolkits.toolkit(toolkits.NEW)}:{place}"]), machine()) as hosts:
        hosts[0].run(f"ln -s {place} /usr/local/cuda", root=True)
        output = terminal.run("build", hosts, build_recipe=kernel)
        assert says(hosts[0], "kernel") == "31 4 870"
        assert "WARNING" not in output
        asking = json.loads(kernel.read_text()) | {"flags": ["CUDA_ARCH=native"]}
        kernel.write_text(json.dumps(asking))
        assert "a copy has no GPU" in terminal.run("plan", hosts, expect=2, build_recipe=kernel)


@pytest.mark.slow
def test_root_a_closed_folder_and_a_misspelt_machine_are_refused(hosts, tmp_path):
    old, app = hosts[0], recipe(tmp_path, "local")
    refusal = terminal.run("plan", [old], expect=2, build_recipe=app, build_on="localhost")
    assert "On localhost the build would run as root" in refusal
    closed = [old, terminal.alias(hosts[1], "workstation", build_dir="/srv/closed")]
    assert "builder may not create /srv/closed" in terminal.run("plan", closed, expect=2, build_recipe=app)
    assert "Did you mean 'workstation'" in terminal.run(
        "plan", hosts, expect=2, build_recipe=app, build_on="workstaton"
    )


@pytest.mark.slow
def test_an_ordinary_user_builds_on_the_controller(tmp_path):
    laptop = lab.Spec(
        "laptop", suite="trixie", packages=["ansible-core", "git"], binds=[f"{lab.REPOSITORY}:/opt/fleet"]
    )
    with lab.hosts(board(), laptop) as (old, controller):
        recipe(tmp_path, "app")
        line = f"board ansible_host=127.0.0.1 ansible_port={old.port} build_recipe=app.yml build_on=localhost"
        (tmp_path / "hosts.ini").write_text(f"{line} ansible_ssh_common_args=-oStrictHostKeyChecking=accept-new\r\n")
        controller.put(tmp_path, "fleet")
        controller.run("mkdir -p .ssh")
        controller.put(old.variables()["ansible_private_key_file"], ".ssh/id_ed25519")
        for playbook, expected in (("build", "app-build on localhost took"), ("clean", "Deleted on localhost")):
            done = controller.run(
                f"LC_ALL=C.UTF-8 ansible-playbook /opt/fleet/{playbook}.yml -i fleet/hosts.ini", check=False
            )
            assert (done.returncode, expected in done.stdout) == (0, True), done.stdout + done.stderr
        assert says(old, "app") == "31 10"


@pytest.mark.slow
def test_another_cpu_is_never_taken_for_the_boards_and_forbidden_namespaces_are_named(tmp_path):
    """The guest has a Nehalem, and a kernel whose settings may be changed."""
    specs = lab.Spec("guest", kind="guest", packages=["make"], vars={"build_on": "workstation"}), board(), machine()
    with lab.hosts(*specs) as (guest, old, workstation):
        tuned = recipe(tmp_path, "tuned", environment={"CFLAGS": "-march=native"})
        assert "tuned is tuned to the native CPU" in terminal.run(
            "plan", [guest, workstation], expect=2, build_recipe=tuned
        )
        hidden = recipe(tmp_path, "hidden", "gcc -c app.c && gcc -march=native -c app.c", ccache=False)
        output = terminal.run("build", [guest, workstation], expect=2, build_recipe=hidden)
        assert "would mean the CPU of the machine in build_on" in output

        guest.run("sysctl kernel.unprivileged_userns_clone=0", root=True)
        output = terminal.run("plan", [old, guest], expect=2, build_recipe=hidden, build_on="guest")
        assert "sudo sysctl kernel.unprivileged_userns_clone=1" in output
