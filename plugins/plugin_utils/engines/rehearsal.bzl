"""A target that describes the actions which other targets need, and runs chosen ones of them.

Its file has a line of tab-separated fields for each action (A), environment (E), output (O), output whose action
is unknown (U), and for the compiles that an `asked` output needs (C).
"""

_Node = provider(fields = ["id", "actions", "below", "sources", "copts", "linkopts"])

# Starlark has no while loop.
_DEEPEST = 2000
_BULK = ("-I", "-D", "-frandom-seed=")
_BEFORE_A_FOLDER = ("-iquote", "-isystem")
_LINKED = (".o", ".a", ".lo")
_UNSHIPPED = (".o", ".d", ".params", ".cppmap")

def _list(ctx, name):
    value = getattr(ctx.rule.attr, name, [])
    return value if type(value) == "list" else []

def _gather(target, ctx):
    below = []
    for name in dir(ctx.rule.attr):
        value = getattr(ctx.rule.attr, name, None)
        for one in [value] if type(value) == "Target" else value if type(value) in ("list", "dict") else []:
            if type(one) == "Target" and _Node in one:
                below.append(one[_Node])
    linked = [one[_Node].linkopts for one in _list(ctx, "deps") if type(one) == "Target" and _Node in one]
    return [_Node(
        id = "%s %s" % (ctx.label, ctx.bin_dir.path),
        actions = target.actions,
        below = below,
        sources = getattr(ctx.rule.files, "srcs", []),
        copts = _list(ctx, "copts"),
        linkopts = depset(_list(ctx, "linkopts"), transitive = linked),
    )]

_nodes = aspect(implementation = _gather, attr_aspects = ["*"], apply_to_generating_rules = True)

def _reach(level):
    found = {}
    for _ in range(_DEEPEST):
        fresh = {node.id: node for node in level if node.id not in found}
        if not fresh:
            break
        found.update(fresh)
        level = [one for node in fresh.values() for one in node.below]
    return found.values()

def _needed(files, makers):
    """The files that lead to these, the nearest first. Many an action of a rule is never run."""
    found = {}
    for _ in range(_DEEPEST):
        fresh = {file.path: file for file in files if not file.is_source and file.path not in found}
        if not fresh:
            break
        found.update(fresh)
        files = depset(transitive = [makers[path][0].inputs for path in fresh if path in makers]).to_list()
    return found

def _source(path, node):
    stem = path.rpartition("/")[2][:-len(".pic.o" if path.endswith(".pic.o") else ".o")]
    found = [file.path for file in node.sources if file.basename.rpartition(".")[0] == stem and file.extension[:1] != "h"]
    return found[0] if found else ""

def _words(action, node, makers):
    """Before Bazel 4 or so, the command of a compile or a link is hidden, and the rule's options stand for it."""
    argv = action.argv
    if not argv:
        return [""] + (node.copts if action.mnemonic == "CppCompile" else node.linkopts.to_list())
    words = []
    for word in argv:
        text = makers[word[1:]][0].content if word.startswith("@") and word[1:] in makers else None
        words += text.split("\n") if text else [word]
    return [
        word
        for before, word in zip([""] + words, words)
        if not (word[:2] in _BULK or word[:14] in _BULK or word in _BEFORE_A_FOLDER or before in _BEFORE_A_FOLDER)
        if not (action.mnemonic == "CppLink" and word.endswith(_LINKED))
    ]

def _line(fields):
    return "\t".join([field.replace("\t", " ").replace("\n", " ") for field in fields])

def _described(needed, makers):
    lines, seen, last_environment = [], {}, None
    for path in reversed(needed.keys()):
        if path not in makers:
            lines.append(_line(["U", path]))
            continue
        action, node, first = makers[path]
        is_compile = action.mnemonic == "CppCompile"
        if first in seen or not (is_compile or action.mnemonic == "CppLink" or action.argv):
            continue
        seen[first] = True
        environment = ["%s=%s" % pair for pair in (getattr(action, "env", None) or {}).items()]
        if environment != last_environment:
            lines.append(_line(["E"] + environment))
            last_environment = environment
        source = _source(path, node) if is_compile else ""
        lines.append(_line(["A", action.mnemonic, path, source] + _words(action, node, makers)))
    return lines + [_line(["O", path]) for path in makers if not path.endswith(_UNSHIPPED) and "/_virtual_" not in path]

def _rehearsal(ctx):
    makers = {}
    for node in _reach([target[_Node] for target in ctx.attr.targets if _Node in target]):
        for action in node.actions:
            outputs = action.outputs.to_list()
            for file in outputs:
                makers[file.path] = (action, node, outputs[0].path)
    tops = [target[DefaultInfo] for target in ctx.attr.targets]
    runfiles = [top.default_runfiles.files for top in tops if top.default_runfiles and top.files_to_run.executable]
    needed = _needed(depset(transitive = [top.files for top in tops] + runfiles).to_list(), makers)
    if ctx.attr.wanted:
        return [DefaultInfo(files = depset([needed[path] for path in ctx.attr.wanted]))]
    lines = [] if ctx.attr.asked else _described(needed, makers)
    for path in ctx.attr.asked:
        lines.append(_line(["C", path] + [one for one in _needed([needed[path]], makers) if one.endswith(".o")]))
    file = ctx.actions.declare_file("graph.txt")
    ctx.actions.write(file, "\n".join(lines))
    return [DefaultInfo(files = depset([file]))]

rehearsal = rule(
    implementation = _rehearsal,
    attrs = {
        "targets": attr.label_list(aspects = [_nodes], allow_files = True),
        "asked": attr.string_list(),
        "wanted": attr.string_list(),
    },
)
