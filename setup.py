"""Builds the Cython kernels in csrc/ as the package c45py._kernels."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCES = Path("csrc")
PACKAGE = Path("c45py/_kernels")  # all of it is made here
SHARED = "c45py._kernels._shared"  # Cython's own support code, compiled once instead of per kernel

# No contraction into fused multiply-adds, and nothing tied to the building machine's CPU:
# every build must give the same classifier.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
FLAGS += ["-Werror=implicit-function-declaration"]  # or it would fail only when imported
FLAGS += ["-Wno-psabi"]  # functions that take vectors are always inlined
FLAGS += ["-fomit-frame-pointer"]  # some builds of Python keep it, at the cost of a register
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
}


def kernels() -> list[Extension]:
    # Cython finds .pxd files, and type checkers find stubs, by the path of their package.
    shutil.copytree(SOURCES, PACKAGE, dirs_exist_ok=True)
    paths = [PACKAGE / path.relative_to(SOURCES) for path in SOURCES.rglob("*.pyx")]
    sources = {".".join(path.with_suffix("").parts): path for path in paths}
    sources[SHARED] = PACKAGE / "_shared.c"
    return [
        Extension(name, [str(source)], include_dirs=["csrc/core"], extra_compile_args=FLAGS)
        for name, source in sorted(sources.items())
    ]


if __name__ == "__main__":
    jobs = os.process_cpu_count() or 1
    setup(
        ext_modules=cythonize(
            kernels(),
            build_dir="build/cython",
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=SHARED,
            nthreads=jobs,
        ),
        options={"build_ext": {"parallel": jobs}},
    )
