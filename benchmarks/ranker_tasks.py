"""Prints how often each ranker puts a synthetic task's true attributes strictly first."""

import tempfile
from pathlib import Path

from support.ranker_tasks import TASKS, successes

from c45py.select.rankers import RANKERS
from c45py.workers import Workers


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Workers() as workers:
        columns = [successes(task, Path(folder) / "task", workers) for task in TASKS]
    print("| ranker | x y z² > 0.125 | (x + y)³ < 0.125 |\n|---|--:|--:|")
    for method in RANKERS:
        print(f"| `{method}` | {' | '.join(str(column[method]) for column in columns)} |")


if __name__ == "__main__":
    main()
