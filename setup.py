"""Compiles each module that has a `.pxd` file beside it."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SHARED = "edgeclust._cython_shared"
# Fused multiply-add would make ARM's results differ from those of x86 and of plain Python.
FLAGS = ["-O2", "-g0", "-fno-plt", "-ffp-contract=off", "-fno-math-errno"]
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # annotations are for mypy; C types are in the .pxd files
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
}

sources = {
    ".".join(pxd.with_suffix("").parts): pxd.with_suffix(".py") for pxd in Path("edgeclust").rglob("*.pxd")
}
sources[SHARED] = Path("edgeclust/_cython_shared.c")
extensions = [
    Extension(name, [str(path)], extra_compile_args=FLAGS) for name, path in sorted(sources.items())
]
setup(
    ext_modules=cythonize(
        extensions, build_dir="build", compiler_directives=DIRECTIVES, shared_utility_qualified_name=SHARED
    ),
    options={
        "build_ext": {"parallel": min(2, os.cpu_count() or 1)}
    },  # more would exhaust a small Pi's memory
)
