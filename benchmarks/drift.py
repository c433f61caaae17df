"""How often predict's check for drift warns of sound batches, and of broken ones.

Models learn from random parts of the reference data sets, and batches are drawn from the rest.
"""

from collections import defaultdict

import numpy as np
from support.feeds import gross_in, split_and_train, with_columns
from support.reference_data import data_sets

from c45py.io.application import TestFile, read_application
from c45py.learn.parameters import BayesParameters, C50Parameters
from c45py.workers import Workers

LEARNERS = [C50Parameters(), C50Parameters(rules=True), C50Parameters(trials=10), BayesParameters()]
TRAINING_SIZES = (20, 100, 1000, 10_000)
BATCH_SIZES = (1, 10, 30, 100, 1000, 10_000)
REPEATS = 4


def faults(model, batch, rng):
    """Each fault's name, the attributes that it touches, and their new values."""
    columns, attributes = batch.dataset.columns, batch.schema.attributes
    used = [n for n in model.summary.attributes if not attributes[n].formula]
    numeric = [n for n in used if attributes[n].is_numeric]
    if used:
        number = rng.choice(used)
        yield "blanked", {number: np.full(len(batch.rows), np.nan if number in numeric else 0)}
    if numeric:
        number = rng.choice(numeric)
        yield "times 100", {number: columns[number].numbers(batch.rows) * 100}
        yield "times 2.54", {number: columns[number].numbers(batch.rows) * 2.54}
    if len(numeric) > 1:
        a, b = rng.choice(numeric, 2, replace=False)
        yield "swapped", {a: columns[b].numbers(batch.rows), b: columns[a].numbers(batch.rows)}


def trials(view, rng, workers):
    """Each trial's kind of batch, its sizes, and whether it gave a warning."""
    for n_training in (size for size in TRAINING_SIZES if size < len(view.rows)):
        for parameters in LEARNERS * REPEATS:
            model, rest = split_and_train(view, n_training, parameters, rng, workers)
            for size in (size for size in BATCH_SIZES if size <= len(rest.rows)):
                batch = rest.take(rng.choice(len(rest.rows), size, replace=False))
                yield "sound", n_training, size, bool(gross_in(model, batch, workers))
                for name, changes in faults(model, batch, rng) if size in (100, 1000) else ():
                    found = gross_in(model, with_columns(batch, changes), workers)
                    yield name, n_training, size, bool(found & changes.keys())


def main():
    rng, workers = np.random.default_rng(0), Workers().alone()
    outcomes = defaultdict(list)
    for stem in data_sets():
        data = read_application(str(stem), workers, lambda _: None, test_file=TestFile.POOLED).data
        for name, n_training, size, warns in trials(data.view(), rng, workers):
            outcomes[name, f"training {n_training:5}, batch {size:5}"].append(warns)
            outcomes[name, "all"].append(warns)
            if name == "sound":
                outcomes[name, stem.name].append(warns)
    for (name, group), found in sorted(outcomes.items()):
        print(f"{name:11}{group:28}{sum(found):5} of {len(found):5} {np.mean(found):7.1%}")


if __name__ == "__main__":
    main()
