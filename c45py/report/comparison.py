"""A comparison as text, CSV or plain data."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from c45py.evaluate.comparison import Outcome, Test
from c45py.report.plain_tables import aligned, defused

MARKS = {1: "+", 0: " ", -1: "-"}
MEASURES: dict[str, Callable[[Outcome], str]] = {
    "mean attributes kept": lambda outcome: f"{outcome.attributes:.1f}",
    "mean size (leaves or rules)": lambda outcome: f"{outcome.size:.1f}",
    "mean seconds to select and learn": lambda outcome: f"{outcome.seconds:.3f}",
}


def comparison_text(outcomes: Sequence[Outcome], runs: int, seed: int) -> Iterator[str]:
    yield f"{runs} random splits, seed {seed}. + and - mark a significant difference (5%) from no\n"
    yield "selection: first by the paired t-test, then by the corrected resampled t-test.\n"
    for learner in dict.fromkeys(outcome.learner for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.learner == learner]
        by_stem = [list(group) for _, group in groupby(own, lambda outcome: outcome.stem)]
        yield f"\n{learner}: accuracy (%)\n\n"
        yield from aligned([*_rows(by_stem, _accuracy, "  "), *_tallies(by_stem)], indent="  ")
        for title, cell in MEASURES.items():
            if learner != "naive-bayes" or "size" not in title:
                yield f"\n{learner}: {title}\n\n"
                yield from aligned(_rows(by_stem, cell), indent="  ")


def _accuracy(outcome: Outcome) -> str:
    marks = (MARKS[test.verdict if test else 0] for test in (outcome.paired, outcome.corrected))
    return f"{100 * outcome.accuracy:.2f}{''.join(marks)}"


def _rows(
    by_stem: list[list[Outcome]], cell: Callable[[Outcome], str], padding: str = ""
) -> list[list[str]]:
    heading = ["data", "train", *(outcome.selector + padding for outcome in by_stem[0])]
    return [heading, *([row[0].stem, str(row[0].n_training), *map(cell, row)] for row in by_stem)]


def _tallies(by_stem: list[list[Outcome]]) -> Iterator[list[str]]:
    for name in ("paired", "corrected") if len(by_stem[0]) > 1 else ():
        columns = [
            [getattr(o, name).verdict for o in c] for c in list(zip(*by_stem, strict=True))[1:]
        ]
        yield [f"wins:losses, {name}", "", "", *(f"{c.count(1)}:{c.count(-1)}  " for c in columns)]


def outcome_record(outcome: Outcome) -> dict[str, Any]:
    record = outcome._asdict()
    for name in ("paired", "corrected"):
        test = record.pop(name)
        record |= {f"{name}_{field}": test and getattr(test, field) for field in Test._fields}
    return record


def tally_records(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    tallies: dict[tuple[str, str], dict[str, Any]] = {}
    for outcome in outcomes:
        for name in ("paired", "corrected") if outcome.paired else ():
            keys = {"learner": outcome.learner, "selector": outcome.selector}
            tally = tallies.setdefault((outcome.learner, outcome.selector), keys)
            for result, verdict in (("wins", 1), ("losses", -1)):
                key = f"{name}_{result}"
                tally[key] = tally.get(key, 0) + (getattr(outcome, name).verdict == verdict)
    return list(tallies.values())


def comparison_csv(outcomes: Sequence[Outcome]) -> str:
    records = [outcome_record(each) | {"stem": defused(each.stem)} for each in outcomes]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()
