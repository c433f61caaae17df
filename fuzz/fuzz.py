"""Fuzzes one reader on the sanitized kernels. `fuzz/run` starts it.

usage: fuzz.py BUILD_FOLDER READER [LIBFUZZER_OPTION ...] [FILE_TO_REPLAY ...]
"""

import ctypes
import os
import pkgutil
import sys
import warnings
from importlib import import_module
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]
from mutations import mutated

import c45py._kernels


def import_instrumented() -> None:
    """Only the project's own branches guide the search, so its libraries are imported first."""
    packages = [import_module(f"c45py.{name}") for name in ("data", "io", "models")]
    for library in (
        "charset_normalizer",
        "concurrent.futures.thread",
        "difflib",
        "json",
        "numpy",
        "pyarrow.parquet",
        "python_calamine",
    ):
        import_module(library)
    with atheris.instrument_imports(include=["c45py"]):
        for package in packages:
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)


def mutate(content: bytes, longest: int, seed: int) -> bytes:
    changed: bytes = mutated(content, seed) if seed % 2 else atheris.Mutate(content, longest)
    return changed[:longest]


def main(build: Path, reader: str, arguments: list[str]) -> None:
    c45py._kernels.__path__[:] = [str(build / "lib" / "c45py" / "_kernels")]
    import_instrumented()
    from readers import READERS, accepts

    corpus, scratch, findings = (build / name / reader for name in ("corpus", "work", "findings"))
    for folder in (corpus, scratch, findings):
        folder.mkdir(parents=True, exist_ok=True)
    options = [word for word in arguments if word.startswith("-")]
    replayed = [os.path.abspath(word) for word in arguments if word not in options]
    os.chdir(scratch)
    warnings.simplefilter("error")  # numpy's, of overflow or NaN, would reach the user
    for number, seed in enumerate(READERS[reader].seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    ctypes.CDLL(None).register_kernel_counters()
    atheris.Setup(
        [sys.argv[0], f"-artifact_prefix={findings}/", *options, *(replayed or [str(corpus)])],
        lambda content: accepts(reader, content),
        custom_mutator=mutate,
        internal_libfuzzer=True,  # the one that is preloaded
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:])
