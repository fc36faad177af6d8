"""Projects that others wrote: llama.cpp whole by its shipped recipe, and smaller ones by two lines."""

import lab
import pytest
from lab import debian
from lab.cache import call
from support import terminal, whole

PYTHON = "venv/bin/python -c 'from markupsafe._speedups import escape; print(escape(\"<\"))'"
# Debian's source package, the engine, a command in the install, and what that prints.
PROJECTS = [
    ("libdeflate", "cmake", "echo packed | bin/libdeflate-gzip | gzip -d", "packed"),
    ("xxhash", "make", "bin/xxh32sum < /dev/null", "02cc5d05  stdin"),
    ("markupsafe", "pip", PYTHON, "&lt;"),
]
MORE = [
    ("cjson", "cmake", "grep -c pcfiledir lib/pkgconfig/libcjson.pc", "2"),
    ("hello", "make", "bin/hello", "Hello, world!"),
    ("libyaml", "cmake", "ls include", "yaml.h"),
    ("lz4", "make", "echo packed | bin/lz4 | bin/unlz4", "packed"),
]


def test_llama_cpp_is_built_whole_within_its_limit_and_gives_its_tokens_on_a_second_host():
    case = whole.CASES["llama-cpp"]
    with lab.hosts(*case.specs()) as (first, second):
        output = terminal.run("build", [first, second], **case.variables())
        objects = whole.objects_on(first)
        assert second.run("command -v g++", check=False).returncode
        tested = output.partition("Tested on first, second:")[2]
        usage = tested.partition("Use it with: ")[2].splitlines()[0]
        assert "usage" in second.run(f"{usage} && llama-bench --help").stdout
    assert len(set(objects)) == len(objects) > 200
    assert "goes on with" in tested


@pytest.mark.parametrize("projects", [PROJECTS, pytest.param(MORE, marks=pytest.mark.slow)], ids=["three", "more"])
def test_two_lines_build_a_real_project(tmp_path, projects):
    for name, engine, *_ in projects:
        files = lab.cached(f"debian-source-{name}", lambda folder, name=name: debian.download(folder, "trixie", [name]))
        (tmp_path / name).mkdir()
        call("tar", "-xf", min(files.glob("*.orig.tar.*")), "--strip-components=1", cwd=tmp_path / name)
        # As in a clone: libyaml tracks a file that its own .gitignore matches.
        call("sh", "-c", "git init --quiet && git add --force .", cwd=tmp_path / name)
        (tmp_path / f"{name}.yml").write_text(f"source: {name}\nengine: {engine}\n")
    builder = lab.Spec(
        "able", packages=["g++", "make", "ccache", "python3-dev", "python3-venv"], vars={"build_builder": "yes"}
    )
    with lab.hosts(builder, lab.Spec("bare")) as hosts:
        terminal.run("build", hosts, build_recipe=[tmp_path / f"{name}.yml" for name, *_ in projects])
        for name, _, command, expected in projects:
            assert hosts[1].run(f"cd .local/opt/{name}/current && {command}").stdout.strip() == expected
