"""A target that stands for some of the C and C++ compiles under other targets."""

_Objects = provider(fields = ["files"])

# Tools are left out: they are compiled with other flags, and every host needs them for itself.
_EDGES = ["deps", "srcs", "data", "roots"]

def _gather(target, ctx):
    below = []
    for edge in _EDGES:
        value = getattr(ctx.rule.attr, edge, [])
        if type(value) == "list":
            below += [one[_Objects].files for one in value if type(one) == "Target" and _Objects in one]
    if OutputGroupInfo in target and hasattr(target[OutputGroupInfo], "compilation_outputs"):
        below.append(target[OutputGroupInfo].compilation_outputs)
    return [_Objects(files = depset(transitive = below))]

_objects = aspect(implementation = _gather, attr_aspects = _EDGES)

def _share(ctx):
    found = depset(transitive = [target[_Objects].files for target in ctx.attr.targets if _Objects in target])
    by_path = {file.path: file for file in found.to_list()}

    # Neighbours by name tend to cost the same, so dealing them out in turn evens out the shares.
    own = [by_path[path] for at, path in enumerate(sorted(by_path)) if at % ctx.attr.of in ctx.attr.turns]
    return [DefaultInfo(files = depset(own))]

share = rule(
    implementation = _share,
    attrs = {
        "targets": attr.label_list(aspects = [_objects], allow_files = True),
        "turns": attr.int_list(),
        "of": attr.int(),
    },
)
