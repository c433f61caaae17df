"""What every command does first: start the threads, and read an application."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from c45py.cli.console import progress_bar, warn
from c45py.cli.preloading import preloading
from c45py.errors import InputError, quoted
lazy from c45py._kernels.core.heap import tune_heap
lazy from c45py.cluster.executor import cluster_at
lazy from c45py.cpus import available_cpus
lazy from c45py.data.dataset import View
lazy from c45py.data.duplicates import MANY_DUPLICATES, duplicate_share
lazy from c45py.io.application import (
    INPUT_SUFFIXES,
    NO_GROUP,
    Application,
    TestFile,
    read_application,
)
lazy from c45py.io.names.readings import imported_table
lazy from c45py.models.files.loading import stem_of_model
lazy from c45py.workers import Progress, Workers


@contextlib.contextmanager
def working(
    threads: int | None,
    show_progress: bool = True,
    scheduler: str | None = None,
    scores: bool = False,
) -> Iterator[Workers]:
    """A cluster is reached before any file is read, so that a wrong address is found at once."""
    tune_heap(scores)
    count = threads or available_cpus()
    with (
        progress_bar(show_progress) as bar,
        _cluster(scheduler, count, bar) if scheduler else Workers(count, bar) as workers,
    ):
        yield workers


def _cluster(address: str, n_threads: int, progress: Progress) -> AbstractContextManager[Workers]:
    try:
        return cluster_at(address, n_threads, progress)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("dask", "distributed"):
            raise
        raise InputError(
            "--scheduler needs Dask; install it with: pip install 'c45py[dask]'"
        ) from None


def read_stem(
    stem: str,
    given: dict[str, Any],
    workers: Workers,
    test_file: TestFile,
    splits: bool = True,
    with_intervals: bool = False,
    later_modules: Sequence[str] = (),
) -> Application:
    """Only a run that `splits` its cases needs their groups, and only intervals the test cases'."""
    lenient, use_costs = given["lenient"], not given["ignore_costs"]
    names = stem + ".names"
    before = _last_change(names)
    with preloading(later_modules, stem + ".data"):
        application = read_application(
            stem,
            workers,
            warn,
            lenient=lenient,
            use_costs=use_costs,
            test_file=test_file,
            rounds_division=given["rounded_division"],
            group=given["group"] or (None if splits else NO_GROUP),
            test_group=given["group"] if with_intervals else NO_GROUP,
        )
    if _last_change(names) != before:  # as by `import --force`, so the cases may not be its own
        raise InputError(f"{names} changed while the cases were being read; run this again")
    if given["group"] not in (None, NO_GROUP) and application.data.groups is None:
        raise InputError(
            f"cases cannot be grouped by {quoted(given['group'])}, since they all share its value"
            " or none do; name another attribute, or give --group none"
        )
    return application


def refuse_chosen_attributes(application: Application) -> None:
    """Cases held out from these have already had their say in the choice."""
    if origin := application.schema.chosen_by:
        raise InputError(
            f"the attributes of {application.stem}.names were chosen from its own cases, by"
            f" {origin}, so holding some out would understate the error; run this on the original"
            " stem, with --select, which chooses again inside each fold"
        )


def warn_of_copies(training: View, test: View | None, where: str = "") -> None:
    """Without test cases, any of the training cases may be held out."""
    if (share := duplicate_share(training, test)) >= MANY_DUPLICATES:
        warn(
            f"{where}about {share:.0%} of the held-out cases are copies of training cases, so the"
            " error on new cases may be higher; remove the copies, or keep them together with"
            " --group"
        )


def _last_change(path: str) -> float | None:
    return os.path.getmtime(path) if os.path.isfile(path) else None


def input_paths(stem: str | None, models: Iterable[str] = ()) -> list[str]:
    """The files of a stem and of saved models, which no output may replace."""
    own = [stem + suffix for suffix in INPUT_SUFFIXES] if stem else []
    if stem and (table := imported_table(stem + ".names")):
        own.append(table)
    return own + [path for model in models for path in _model_paths(model)]


def _model_paths(path: str) -> list[str]:
    """A saved model's file, and those of the stem beside it, from which it was likely built."""
    return [path, *filter(os.path.exists, input_paths(stem_of_model(path)))]
