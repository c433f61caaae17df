"""Runs every command and estimator at two sizes, ten times apart, and compares their costs.

usage: growth.py [WORD ...]

Only the jobs that have all the words are run. Times are CPU seconds, which a busy machine changes
less than the clock's. A command's is the whole process's, and an estimator's is that of one call.
"""

import ast
import multiprocessing
import resource
import shlex
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from peer import run_c45py, run_process
from races import as_table, workload

import c45py

MOST_TIME_FOR_TEN, MOST_MEMORY_FOR_TEN = 15, 11
LEAST_SECONDS = 0.02  # a shorter call is counted as this long, since its time is mostly noise

# By shape and the smaller number of cases. A command that applies a model gives, after "with", the
# options that build it; it is built on as many cases as it is applied to, so that both grow.
COMMANDS = {
    "census 10000": """
        train; train -s; train -p; train -w; train -S 50 -I 1; train -X 5 -I 1; train -r
        train -u 4; train -t 5; train --calibrate; train --balance; train --group a2; train --json
        train --html PAGE; train --html PAGE --html-cases; train -S 50 -I 1 --html PAGE
        train --learner c4.5; train --learner naive-bayes; train --learner naive-bayes --discretise
        import; import --test 20
        predict; predict TABLE; predict --probabilities; predict --format jsonl; predict --explain
        predict --reasons 3; predict --rank-by c1 --top 10%; predict --threshold c1=0.3
        predict TABLE --keep-columns a0,a9; predict --explain --reasons 3 with -r; predict with -p
        predict with -t 5; predict --reasons 3 with --learner naive-bayes
        evaluate; evaluate --json; evaluate --html PAGE; evaluate --group a2
        export --to sql; export --to sql --dialect postgres --probabilities; export --to python
        export --to dot; export --to json; export --to csv with -r; export --to sql with -r
        select --method cfs; select --method winnow
        rank --method gain; rank --method chi2; rank --method oner
    """,
    "census 2000": """
        train --max-leaves 8; train --max-rules 8; train --learner forest; train --learner fuzzy-id3
        train --max-leaves 8 --html PAGE
        predict --reasons 3 with --max-leaves 8; predict --reasons 3 with --max-rules 8
        predict with --learner forest; predict with --learner fuzzy-id3
        export --to python with --learner forest
        compare --runs 2 --try '' --try -r
        compare --runs 2 --learner naive-bayes --select cfs
        rank --method relief
    """,
    "census 200": """
        train --learner fuzzy-rough-id3; select --method fuzzy-rough
        export --to sql with --learner forest
        select --method wrapper --learner naive-bayes; select --method mrmr; compare --runs 2 --all
    """,
    "classes 10000": "train; train --json; train --html PAGE; predict; evaluate",
    "blank 10000": "train; train -p; predict; predict with -p; predict --reasons 3",
}
ESTIMATORS = {
    "census 10000": """
        C50Classifier; C50Classifier rules=True; C45Classifier; NaiveBayesClassifier
        CFSSelector; WinnowSelector
    """,
    "census 2000": """
        SmallTreeClassifier; ScorecardClassifier; ForestClassifier; FuzzyTreeClassifier
    """,
    "census 200": "FuzzyRoughSelector; MRMRSelector; WrapperSelector search='greedy'",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


type Costs = dict[str, Cost]  # by the call, where a job makes several
type Measurer = Callable[[str, Path, Path], Costs]


@cache
def _model(stem: Path, options: str, scratch: Path) -> Path:
    path = scratch / f"{stem.name}{options.replace(' ', '')}.model"
    path.write_text(run_c45py(stem, options.split(), scratch).model)
    return path


def _command_costs(job: str, stem: Path, scratch: Path) -> Costs:
    command, _, building = job.partition(" with ")
    verb, *options = (
        str(scratch / "page.html") if word == "PAGE" else word for word in shlex.split(command)
    )
    has_table = verb == "import" or "TABLE" in options
    cases = str(as_table(stem, scratch) if has_table else stem.with_suffix(".data"))
    options = [word for word in options if word != "TABLE"]
    if verb == "import":
        options += [cases, "--target", "class", "--force"]
        run = run_c45py(scratch / "imported", options, scratch, verb)
    elif verb in ("predict", "evaluate", "export"):
        options += ["--model", str(_model(stem, building, scratch)), *[cases] * (verb != "export")]
        run = run_process([Path(sys.executable).with_name("c45py"), verb, *options], scratch)
    else:
        run = run_c45py(stem, options, scratch, verb)
    return {"": Cost(run.cpu_seconds, run.peak_megabytes)}


def _calls(job: str, stem: Path) -> Costs:
    warnings.simplefilter("ignore", UserWarning)  # of the workload's noisy columns
    name, *settings = job.split()
    parameters = {key: ast.literal_eval(text) for key, text in (s.split("=") for s in settings)}
    estimator, (X, y) = getattr(c45py, name)(**parameters), c45py.read_stem(stem)
    applying = "predict_proba" if name.endswith("Classifier") else "transform"
    costs = {}
    for method, arguments in (("fit", (X, y)), (applying, (X,))):
        started = time.process_time()
        getattr(estimator, method)(*arguments)
        seconds, usage = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        costs[f" {method}"] = Cost(seconds, peak)
    return costs


def _estimator_costs(job: str, stem: Path, scratch: Path) -> Costs:
    """In a process of its own, for its peak of memory, forked after the slow imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["c45py.estimators"])
    with context.Pool(1) as pool:
        return pool.apply(_calls, (job, stem))


def _jobs() -> Iterator[tuple[Measurer, str, int, str]]:
    for measure, table in ((_command_costs, COMMANDS), (_estimator_costs, ESTIMATORS)):
        for data, jobs in table.items():
            shape, n_cases = data.split()
            for job in jobs.strip().replace("\n", ";").split(";"):
                yield measure, shape, int(n_cases), job.strip()


def _verdict(name: str, small: Cost, large: Cost) -> tuple[bool, str]:
    slower = max(large.seconds, LEAST_SECONDS) / max(small.seconds, LEAST_SECONDS)
    larger = large.megabytes / small.megabytes
    return (
        slower <= MOST_TIME_FOR_TEN and larger <= MOST_MEMORY_FOR_TEN,
        f"ten times `{name}`: {small.seconds:.2f} to {large.seconds:.2f} s,"
        f" {slower:.1f} times for {MOST_TIME_FOR_TEN}; {small.megabytes:.0f} to"
        f" {large.megabytes:.0f} MB, {larger:.1f} times for {MOST_MEMORY_FOR_TEN}",
    )


def verdicts(scratch: Path, words: Collection[str] = ()) -> Iterator[tuple[bool, str]]:
    for measure, shape, n_cases, job in _jobs():
        name = f"{shape} {n_cases} {job}"
        if set(words) <= set(name.split()):
            stems = (workload(shape, str(count)) for count in (n_cases, 10 * n_cases))
            small, large = (measure(job, stem, scratch) for stem in stems)
            for call in small:
                yield _verdict(name + call, small[call], large[call])


def main(scratch: Path) -> int:
    n_short = 0
    for holds, text in verdicts(scratch, sys.argv[1:]):
        print(f"{'holds' if holds else 'SHORT'}  {text}", flush=True)
        n_short += not holds
    return int(n_short > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
