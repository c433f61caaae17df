"""Builds the Cython kernels in csrc/ as the package c45py._kernels."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = "c45py._kernels"
SHARED = f"{PACKAGE}._shared"  # Cython's own support code, compiled once instead of per kernel
STAGE = Path("build/cython")

# No contraction into fused multiply-adds, and nothing tied to the building machine's CPU:
# every build must give the same classifier.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
}


def kernels() -> list[Extension]:
    # Cython finds .pxd files by package path, so the sources are staged under theirs.
    folder = STAGE.joinpath(*PACKAGE.split("."))
    shutil.copytree("csrc", folder, dirs_exist_ok=True)
    for package in (folder, folder.parent):
        (package / "__init__.py").touch()
    sources = {f"{PACKAGE}.{path.stem}": folder / path.name for path in Path("csrc").glob("*.pyx")}
    sources[SHARED] = folder / "_shared.c"
    return [
        Extension(name, [str(source)], include_dirs=["csrc"], extra_compile_args=FLAGS)
        for name, source in sorted(sources.items())
    ]


if __name__ == "__main__":
    jobs = os.cpu_count() or 1
    setup(
        ext_modules=cythonize(
            kernels(),
            include_path=[str(STAGE)],
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=SHARED,
            nthreads=jobs,
        ),
        options={"build_ext": {"parallel": jobs}},
    )
