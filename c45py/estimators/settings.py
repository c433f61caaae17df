"""From an estimator's parameters to the engine's records and threads."""

import os
from collections.abc import Mapping
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np

from c45py.cpus import available_cpus
from c45py.parameters import SEEDS, Parameters
from c45py.workers import Workers

type RandomState = int | np.random.RandomState | None

_cpus = cache(available_cpus)  # counting them takes longer than scoring a case


def record_of[Record: Parameters](record: type[Record], given: Mapping[str, Any]) -> Record:
    """From those of the parameters that it has fields for."""
    values = {**given, "seed": _seed(given.get("random_state"))}
    # Grids are often made by NumPy, whose scalars a model file cannot hold.
    return record(
        **{
            name: value.item() if isinstance(value := values[name], np.generic) else value
            for name in record.field_names()
            if name in values
        }
    )


def _seed(random_state: object) -> int:
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(SEEDS))
    if random_state is None:
        return 0
    if not isinstance(random_state, Integral):
        raise ValueError(
            f"random_state must be None, a whole number or a RandomState, not {random_state!r}"
        )
    return int(random_state) % SEEDS


def workers_for(n_jobs: int | None) -> Workers:
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")  # joblib's processes get their share in it
        return Workers(min(_cpus(), int(limit) or 1) if limit.isdecimal() else _cpus())
    if not isinstance(n_jobs, Integral) or not n_jobs:
        raise ValueError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}")
    return Workers(int(n_jobs) if n_jobs > 0 else max(1, _cpus() + 1 + int(n_jobs)))
