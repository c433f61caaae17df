"""Imports what a run will need while a large file is being read.

Importing keeps one core busy for a tenth of a second. Parsing needs neither NumPy nor the GIL, so
it can use the others meanwhile.
"""

__lazy_modules__ = ["resource"]

import contextlib
import os
import resource
import sys
import threading
from collections.abc import Iterator, Sequence
from importlib import import_module

LARGE_FILE = 2 << 20  # bytes


@contextlib.contextmanager
def preloading(modules: Sequence[str], path: str) -> Iterator[None]:
    is_large = os.path.isfile(path) and os.path.getsize(path) >= LARGE_FILE
    if not is_large or _memory_is_limited():
        import_numpy()
        yield
        return
    importer = threading.Thread(target=_import_all, args=[modules], daemon=True)
    with contextlib.suppress(RuntimeError):  # no more threads are allowed
        importer.start()
    yield
    if importer.is_alive():
        importer.join()


def import_numpy() -> None:
    """Without the parts that go unused, such as its docstrings, which are a quarter of the time."""
    mode, allows = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    # The mode holds in every thread. Some builds of NumPy load their libraries by this import.
    sys.set_lazy_imports_filter(lambda _, __, names: "_distributor_init" not in (names or ()))
    sys.set_lazy_imports("all")
    try:
        import_module("numpy")
    finally:
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(allows)


def _memory_is_limited() -> bool:
    """NumPy can crash if the reader takes the last of it."""
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return any(limit != resource.RLIM_INFINITY for limit in limits)


def _import_all(modules: Sequence[str]) -> None:
    with contextlib.suppress(Exception):  # the run meets it again, and can report it
        import_numpy()
        for name in modules:
            import_module(name)
