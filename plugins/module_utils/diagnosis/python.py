"""The build's Python and its packages."""

from __future__ import absolute_import, division, print_function

from .signs import IN_ERROR, MISSING, Kind, Sign

KINDS = [
    Kind(
        "python_headers_missing",
        "Add the development package of the recipe's `python`, such as python3-dev, to its `packages`.",
        [
            Sign("python.h", line=MISSING),
            Sign("pyconfig.h", line=MISSING),
            "problem getting python include path",
            Sign(
                "could not find python",
                line=r"pythonlibs|missing:[^)]*(?:python\d?_include_dir|development\.)",
            ),
        ],
    ),
    Kind(
        "numpy_too_new",
        "This source predates the installed numpy. Pin an older one in the recipe's `python_packages`: the last "
        "before 1.19, 1.24 or 2, whichever came after the source.",
        [
            Sign("pyufuncgenericfunction", line=r"no match|no known conversion|invalid conversion", in_warning=True),
            Sign("no matching function for call to object", line=r"bfloat16\.cc"),
            "compiled using numpy 1.x cannot be run in",
            Sign("module 'numpy' has no attribute", line=r"'(?:object|bool|int|float|str|complex|typedict)'"),
            "was removed in the numpy 2.0 release",
            Sign("pyarray_descr", line=r"no member named"),
        ],
        explains=["source_compile_error"],
    ),
    Kind(
        "python_module_missing",
        "Add the module's package to the recipe's `python_packages`, or set its `python` to an interpreter that has "
        "it.",
        [
            "no module named",
            "is numpy installed",
            Sign("invalid command", line=r"bdist_wheel"),
            Sign("numpy/arrayobject.h", line=MISSING),
            Sign("could not find python", line=r"missing:[^)]*numpy"),
            Sign("cannot import", line=r"backendunavailable"),
        ],
    ),
    Kind(
        "wheel_platform_mismatch",
        "The package was made for another Python or processor. Set the recipe's `python` to an interpreter that it "
        "supports and that will use it, and build again.",
        [
            "is not a supported wheel on this platform",
            "requires a different python",
            Sign("wheel", line=r"wheel (?:is compatible with|with a matching (?:platform|python))"),
            "future feature annotations is not defined",
            Sign("unsuitable version", line=r"could not find python"),
            Sign("required", line=IN_ERROR + r"python (?:version )?(?:>= ?[\d.]+|[\d.]+ or \w+) (?:is )?required"),
        ],
    ),
    Kind(
        "python_package_unavailable",
        "pip finds no release that fits this Python, this processor and the other packages. Correct the name or "
        "version in the project's requirements or the recipe's `python_packages`, or set its `python` to a newer one.",
        [
            "could not find a version that satisfies",
            "no matching distribution found",
            "have conflicting dependencies",
            Sign("resolutionimpossible", line=r"^error"),
        ],
    ),
]
