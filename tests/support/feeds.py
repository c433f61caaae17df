"""Sound and broken batches of held-out cases, and what the check for drift says of them."""

import numpy as np

from c45py.data.columns import column_of_meanings
from c45py.data.dataset import Cases, Dataset
from c45py.evaluate.drift import Drift
from c45py.learn.learner import learn
from c45py.models.model import Model
from c45py.models.summary import summarise_training


def split_and_train(view, n_training, parameters, rng, workers):
    """A model of so many cases, and the other cases."""
    order = rng.permutation(len(view.rows))
    training = view.take(np.sort(order[:n_training]))
    classifier = learn(training, parameters, workers).classifier
    summary = summarise_training(classifier, training, workers)
    return Model(classifier, view.schema, None, None, summary), view.take(order[n_training:])


def gross_in(model, batch, workers):
    drift = Drift(model)
    drift.add(batch, model.classifier.predict(batch, workers).labels)
    return {each.attribute for each in drift.departures() if each.is_gross}


def with_columns(view, meanings):
    """The same cases, with other values for some attributes."""
    schema, columns = view.schema, view.dataset.columns
    values = {number: column.meanings()[view.rows] for number, column in columns.items()}
    columns = {
        n: column_of_meanings(schema.attributes[n], v) for n, v in (values | meanings).items()
    }
    return Dataset(Cases(schema, columns, len(view.rows)), labelled=False).view()
