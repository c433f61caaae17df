"""Times `import` beside the tree, and formatted numbers and dates beside plain ones."""

import datetime
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from peer import run_c45py
from races import as_table, typical, workload

TABLES = ["census 1000000", "numeric 200000", "cover 500000", "values 1000000", "wide 2500"]
MOST_FOR_IMPORT, MOST_FOR_FORMATS = 3, 2
N_CASES, N_COLUMNS = 500_000, 6
START = datetime.datetime(2020, 1, 1)
# Each has its type, and how to write a number from 0 to 100,000 plainly and with formatting.
FORMATS = {
    "thousands": ("continuous", "{:.2f}".format, '"{:,.2f}"'.format),
    "currency": ("continuous", "{:.2f}".format, "${:.2f}".format),
    "dates": ("date", lambda x: f"{_moment(x):%Y-%m-%d}", lambda x: f"{_moment(x):%d/%m/%Y}"),
    "timestamps": (
        "timestamp",
        lambda x: f"{_moment(x):%Y-%m-%d %H:%M:%S}",
        lambda x: f"{_moment(x):%d %b %Y %I:%M %p}",
    ),
}


def _moment(number: float) -> datetime.datetime:
    return START + datetime.timedelta(minutes=int(30 * number))


def _importing(table: Path, stem: Path, scratch: Path):
    options = [str(table), "--target", "class", "--force"]
    return typical(lambda: run_c45py(stem, options, scratch, "import"))


def import_verdicts(scratch: Path) -> Iterator[tuple[bool, str]]:
    for job in TABLES:
        table, stem = as_table(workload(*job.split()), scratch), scratch / "imported"
        run = _importing(table, stem, scratch)
        tree = typical(lambda stem=stem: run_c45py(stem, [], scratch)).seconds
        yield (
            run.seconds <= MOST_FOR_IMPORT * tree,
            f"import `{job}` ({table.stat().st_size / 1e6:.0f} MB): {run.seconds:.2f} s and"
            f" {run.peak_megabytes:.0f} MB, {run.seconds / tree:.1f} times the tree,"
            f" for {MOST_FOR_IMPORT}",
        )


def _seconds(kind: str, spell, scratch: Path) -> np.ndarray:
    """Of import, training and predict, each on the same file."""
    rng, stem = np.random.default_rng(0), scratch / "formatted"
    pool = rng.uniform(0, 100_000, N_CASES)
    picks = rng.integers(N_CASES, size=(N_CASES, N_COLUMNS))
    classes = np.where(pool[picks].mean(axis=1) > 50_000, "yes", "no")
    cells = np.array(list(map(spell, pool.tolist())), object)[picks]
    names = [f"n{number}" for number in range(N_COLUMNS)]
    rows = [[*names, "class"], *np.column_stack([cells, classes]).tolist()]
    (data := stem.with_suffix(".data")).write_text("".join(",".join(row) + "\n" for row in rows))
    stem.with_suffix(".names").write_text("no, yes.\n" + "".join(f"{n}: {kind}.\n" for n in names))
    imported = _importing(data, scratch / "imported", scratch)
    trained = typical(lambda: run_c45py(stem, [], scratch))
    (model := scratch / "saved.model").write_text(trained.model)
    scored = typical(
        lambda: run_c45py(stem, ["--model", str(model), str(data)], scratch, "predict")
    )
    return np.array([run.seconds for run in (imported, trained, scored)])


def format_verdicts(scratch: Path) -> Iterator[tuple[bool, str]]:
    for name, (kind, plain, formatted) in FORMATS.items():
        ratios = _seconds(kind, formatted, scratch) / _seconds(kind, plain, scratch)
        yield (
            bool(ratios.max() <= MOST_FOR_FORMATS),
            f"{name}: import, training and predict take {', '.join(f'{r:.1f}' for r in ratios)}"
            f" times as long as on plain cells, for {MOST_FOR_FORMATS}",
        )
