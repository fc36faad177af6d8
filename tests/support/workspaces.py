"""Small projects for Bazel, make and Ninja, whose actions take a chosen amount of memory."""

# The preprocessor keeps every token of a macro's argument, which takes cc1plus about 23 MB for each X64K.
_MB_PER_BLOCK = 23
_MACROS = """\
#define X4(x) x x x x
#define X64K(x) X4(X4(X4(X4(X4(X4(X4(X4(x))))))))
#define DROP(x)
#define EXPAND(x) DROP(x)
"""

# Takes memory as fast as the kernel can give it, keeps it for a while, and writes its output in two halves.
_HOG = """\
import sys, time
size_mb, seconds, output = int(sys.argv[1]), float(sys.argv[2]), open(sys.argv[3], "w", 1)
output.write("begun\\n")
blocks = [b"x" * (1 << 20) + bytes([n % 256]) for n in range(size_mb)]
time.sleep(seconds)
output.write("whole\\n")
"""

# Newer releases download their C++ and shell rules, and this one also spares a slow guest the C++ toolchain's analysis.
_RUN_RULE = """\
def _run(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".out")
    command = "OUT=" + out.path + "; " + ctx.attr.command
    ctx.actions.run_shell(inputs = ctx.files.srcs, outputs = [out], command = command, use_default_shell_env = True)
    return [DefaultInfo(files = depset([out]))]

run = rule(_run, attrs = {"srcs": attr.label_list(allow_files = True), "command": attr.string()})

def _gxx(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".o")
    arguments = ["-c", ctx.file.src.path, "-o", out.path]
    options = dict(executable = "/usr/bin/g++", arguments = arguments, use_default_shell_env = True)
    ctx.actions.run(inputs = [ctx.file.src], outputs = [out], **options)
    return [DefaultInfo(files = depset([out]))]

gxx = rule(_gxx, attrs = {"src": attr.label(allow_single_file = True)})
"""


def hungry_source(name, size_mb=0, code=""):
    blocks = "X64K(1 1 1 1) " * (size_mb // _MB_PER_BLOCK)
    return f"{_MACROS}EXPAND({blocks})\nint {name}() {{ return 1; }}\n{code}\n"


class Project:
    """The same graph as a Makefile and as a build.ninja."""

    def __init__(self, path):
        self.path, self._rules = path, []
        path.mkdir()
        (path / "hog.py").write_text(_HOG)
        (path / "empty.c").touch()

    def rule(self, output, command, inputs=()):
        self._rules.append((output, " ".join(inputs), command.replace("$", "$$")))
        recipes = [f"{one}: {needs}\n\t{line}" for one, needs, line in self._rules]
        edges = [f"build {one}: any {needs}\n  line = {line}" for one, needs, line in self._rules]
        (self.path / "Makefile").write_text(
            "\n".join([f"all: {' '.join(one[0] for one in self._rules)}", *recipes, ""])
        )
        (self.path / "build.ninja").write_text("\n".join(["rule any\n  command = $line", *edges, ""]))

    def compile(self, name, size_mb=0, code=""):
        (self.path / f"{name}.cc").write_text(hungry_source(name, size_mb, code))
        self.compile_rule(name)

    def compile_rule(self, name):
        self.rule(f"{name}.o", f"/usr/bin/g++ -O2 -c {name}.cc -o {name}.o", [f"{name}.cc"])

    def hog(self, name, size_mb, seconds=1):
        self.rule(f"{name}.out", f"/usr/bin/python3 hog.py {size_mb} {seconds} {name}.out")

    def run(self, name, command, sources=()):
        """gcc runs the command in place of its compiler, so that a test can keep $OUT half written."""
        (self.path / f"{name}.sh").write_text(f"OUT={name}.out; {command}\n")
        inputs = [f"{label[1:]}.out" for label in sources]
        self.rule(f"{name}.out", f"gcc -wrapper bash,{name}.sh -S empty.c -o {name}.out", inputs)


class Workspace:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        (path / "WORKSPACE").touch()
        (path / "hog.py").write_text(_HOG)
        (path / "run.bzl").write_text(_RUN_RULE)
        self.add('load(":run.bzl", "gxx", "run")')

    def add(self, rule):
        with open(self.path / "BUILD", "a") as build:
            build.write(rule + "\n")

    def compile(self, name, size_mb=0, code=""):
        (self.path / f"{name}.cc").write_text(hungry_source(name, size_mb, code))
        self.add(f'cc_library(name = "{name}", srcs = ["{name}.cc"], linkstatic = True)')

    def hog(self, name, size_mb, seconds=1):
        self.shell(name, f"/usr/bin/python3 $(location hog.py) {size_mb} {seconds} $@")

    def shell(self, name, command):
        self.add(f'genrule(name = "{name}", srcs = ["hog.py"], outs = ["{name}.out"], cmd = {command!r})')

    def run(self, name, command, sources=()):
        """An action whose command writes $OUT, which is bazel-bin/NAME.out."""
        self.add(f'run(name = "{name}", srcs = {list(sources)}, command = {command!r})')

    def output(self, name):
        return (self.path / "bazel-genfiles" / f"{name}.out").read_text()
