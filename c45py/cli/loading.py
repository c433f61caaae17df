"""What every command does first: start the threads, and read an application."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from c45py.cli.console import progress_bar, warn
from c45py.errors import InputError
lazy from c45py._kernels.core.heap import release_large_blocks_at_once
lazy from c45py.cpus import available_cpus
lazy from c45py.io.application import INPUT_SUFFIXES, Application, TestFile, read_application
lazy from c45py.workers import Workers


@contextlib.contextmanager
def working(threads: int | None, show_progress: bool = True) -> Iterator[Workers]:
    with progress_bar(show_progress) as bar, Workers(threads or available_cpus(), bar) as workers:
        yield workers


def read_stem(
    stem: str, given: dict[str, Any], workers: Workers, test_file: TestFile
) -> Application:
    release_large_blocks_at_once()
    lenient, use_costs = given["lenient"], not given["ignore_costs"]
    names = stem + ".names"
    before = _last_change(names)
    application = read_application(
        stem, workers, warn, lenient=lenient, use_costs=use_costs, test_file=test_file
    )
    if _last_change(names) != before:  # as by `import --force`, so the cases may not be its own
        raise InputError(f"{names} changed while the cases were being read; run this again")
    return application


def _last_change(path: str) -> float | None:
    return os.path.getmtime(path) if os.path.isfile(path) else None


def input_paths(stem: str | None) -> list[str]:
    return [stem + suffix for suffix in INPUT_SUFFIXES] if stem else []
