"""The measures, their tables and their intervals, on simulated answers."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier
from support.oracle import expected_measures
from support.populations import Population, coverage, false_differences

from c45py.evaluate import alike_cases
from c45py.evaluate.answers import Answers, joined
from c45py.evaluate.assessment import assess, assess_together
from c45py.evaluate.measures import Positive, measure
from c45py.workers import Workers

POPULATIONS = {
    "two classes": Population((0.7, 0.3)),
    "ties": Population((0.7, 0.3), is_coarse=True),
    "a rare class": Population((0.97, 0.03), 2),
    "nearly certain": Population((0.5, 0.5), 7),
    "all tied": Population((0.9, 0.1), 0),
    "four classes": Population((0.5, 0.3, 0.1, 0.1), 2),
    "four, with ties": Population((0.5, 0.3, 0.1, 0.1), is_coarse=True),
    "an absent class": Population((0.5, 0, 0.3, 0.2)),
}
each_population = pytest.mark.parametrize("population", POPULATIONS.values(), ids=POPULATIONS)
of_two_classes = pytest.mark.parametrize("name", ["two classes", "ties", "a rare class"])


def drawn(population, count=700, n_classifiers=1):
    return population.draw(np.random.default_rng(1), count, n_classifiers)


def answers_from(truth, scores):
    table = np.column_stack([1 - np.array(scores), scores])
    return Answers(np.array(truth, np.uint16), table.argmax(axis=1).astype(np.uint16), table)


@each_population
def test_the_measures_are_scikit_learns(population):
    (answers,) = drawn(population)
    for positive in (population.positive, Positive(0, False)):
        expected = expected_measures(*answers[:3], *positive[:2], answers.costs)
        assert measure(answers, positive).values == pytest.approx(expected, abs=1e-9)


@each_population
def test_the_baseline_is_a_dummy_classifier(population):
    (answers,) = drawn(population)
    truth, positive = answers.truth, population.positive
    shares = np.bincount(truth) / len(truth)
    commonest = DummyClassifier().fit(truth[:, None], truth).predict(truth[:, None])
    cheapest = np.full_like(truth, (answers.costs @ shares).argmin())
    for costs, guesses in ((None, commonest), (answers.costs, cheapest)):
        table = np.tile(shares, (len(truth), 1))
        expected = expected_measures(truth, guesses, table, *positive[:2], costs)
        assert measure(answers._replace(costs=costs), positive).baseline == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(8))
def test_probabilities_are_ranked_however_they_crowd(seed):
    """Some differ in their last bit, some by hundreds of powers of ten, and some are 0 or 1."""
    rng = np.random.default_rng(seed)
    crowd = 0.3 + np.spacing(0.3) * rng.integers(50, size=300)
    pools = [crowd, 10 ** -rng.uniform(0, 320, 300), rng.random(300), [0.0, 1.0] * 20]
    scores = rng.choice(np.concatenate(pools[seed % 4 :] if seed > 3 else pools[: seed + 1]), 900)
    answers = answers_from(rng.random(900) < [0.5, 0.01][seed % 2], scores)
    expected = expected_measures(*answers[:3], 1, False)
    assert measure(answers, Positive(1, False)).values == pytest.approx(expected, abs=1e-9)


def test_blocks_and_threads_change_nothing(workers):
    (whole,) = drawn(POPULATIONS["four classes"], 40_000)
    spans = (slice(1), slice(1, 35_000), slice(35_000, None))
    parts = [Answers(*(column[span] for column in whole[:3]), whole.costs) for span in spans]
    assert assess(joined(parts), None, workers).estimates == assess(whole).estimates


def test_what_one_class_cannot_show_is_undefined():
    assessment = assess(answers_from([0, 0, 0], [0.1, 0.2, 0.7]))
    undefined = {name for name, value in assessment.measured.values.items() if value is None}
    expected = {"mean_cost", "balanced_accuracy", "recall", "mcc", "auc", "average_precision"}
    assert (undefined, assessment.gains, assessment.curves) == (expected, [], None)


@each_population
def test_the_figures_by_class_are_scikit_learns(population):
    (answers,) = drawn(population)
    assessment, labels = assess(answers), range(len(population.shares))
    confusion = metrics.confusion_matrix(*answers[:2], labels=labels)
    assert assessment.confusion.tolist() == confusion.tolist()
    expected = metrics.precision_recall_fscore_support(
        *answers[:2], labels=labels, average=None, zero_division=np.nan
    )
    for estimates, values in zip(assessment.by_class.values(), expected[:3], strict=True):
        found = [each.value if each else np.nan for each in estimates]
        assert found == pytest.approx(values, nan_ok=True)


@of_two_classes
def test_the_tables_and_curves_are_scikit_learns(name):
    (answers,) = drawn(POPULATIONS[name])
    assessment, truth, scores = assess(answers), answers.truth, answers.probabilities[:, 1]
    observed, expected = calibration_curve(truth, scores, n_bins=10, strategy="uniform")
    assert [each.observed.value for each in assessment.calibration] == pytest.approx(observed)
    assert [each.mean_probability for each in assessment.calibration] == pytest.approx(expected)

    scores = scores.round(6)  # as predict writes and ranks them
    alarms, recalls, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    share, curves = truth.mean(), assessment.curves
    drawn_points = zip(curves.false_positive_rates, curves.recalls, strict=True)
    assert set(drawn_points) <= set(zip(alarms, recalls, strict=True))
    for row in assessment.gains:
        gain = np.interp(row.depth, share * recalls + (1 - share) * alarms, recalls)
        assert (row.gain, row.lift) == pytest.approx((gain, gain / row.depth))

    for row in assessment.cutoffs:
        (_, alarmed), (missed, _) = metrics.confusion_matrix(truth, scores >= row.cutoff)
        assert (row.false_positives, row.false_negatives) == (alarmed, missed)
        assert row.mean_cost == pytest.approx((alarmed + 5 * missed) / len(truth))
    (cheapest,) = (row.mean_cost for row in assessment.cutoffs if row.cheapest)
    if not POPULATIONS[name].is_coarse:  # or scikit-learn would cut between rounding errors
        assert cheapest == pytest.approx(min((1 - share) * alarms + 5 * share * (1 - recalls)))


def test_of_equally_cheap_cutoffs_the_usual_one_is_marked():
    cutoffs = assess(answers_from([0, 1, 0, 1], [0.1, 0.6, 0.7, 0.9])).cutoffs
    assert [row.cutoff for row in cutoffs if row.cheapest] == [0.5]


def test_a_share_has_wilsons_interval():
    (answers,) = drawn(POPULATIONS["two classes"])
    assessment = assess(answers)
    (_, alarmed), (missed, found) = assessment.confusion.tolist()
    shares = {"error_rate": (alarmed + missed, 700), "recall": (found, found + missed)}
    for name, counts in shares.items():
        interval = stats.binomtest(*counts).proportion_ci(method="wilson")
        assert assessment.estimates[name][1:] == pytest.approx(interval)


def test_a_nearly_perfect_classifier_has_narrow_intervals():
    truth = np.repeat([0, 1], [900, 100])
    scores = np.where(truth, 0.999, 0.001)
    perfect = assess(answers_from(truth, scores)).estimates
    scores[[0, -1]] = 0.6, 0.55
    nearly = assess(answers_from(truth, scores)).estimates
    for name in ("auc", "balanced_accuracy"):
        assert 0.95 < nearly[name].low < perfect[name].low
    assert perfect["brier"].high < 0.01


@pytest.mark.parametrize(
    "population",
    [POPULATIONS["ties"], POPULATIONS["four classes"], Population((0.7, 0.3), group_size=8)],
)
def test_intervals_cover_the_truth_and_equals_seldom_differ(population):
    """Of 400 runs, so that a share is good to about a point. Few groups cover less."""
    assert all(0.88 < share < 0.995 for share in coverage(population, 480, 400).values())
    assert all(share < 0.09 for share in false_differences(population, 480, 400).values())


def test_intervals_that_ignored_groups_would_be_too_narrow():
    population = Population((0.7, 0.3), group_size=8)
    assert coverage(population, 480, 200, uses_groups=False)["auc"] < 0.75


@pytest.mark.parametrize(("mended", "spoilt"), [(0, 0), (3, 0), (9, 0), (20, 12), (4, 16)])
def test_the_verdict_agrees_with_mcnemars_exact_test(mended, spoilt):
    first = np.repeat([0.9, 0.1, 0.1], [mended, spoilt, 200])
    second = np.repeat([0.1, 0.9, 0.1], [mended, spoilt, 200])
    pair = [answers_from(np.zeros(len(first)), scores) for scores in (first, second)]
    _, (_, difference) = assess_together(pair)
    differs = mended + spoilt and stats.binomtest(mended, mended + spoilt).pvalue < 0.05
    assert difference.verdict == (np.sign(mended - spoilt) if differs else 0)


def test_under_costs_the_verdict_is_by_cost():
    (cautious,) = drawn(POPULATIONS["two classes"], 3000)
    accurate = cautious._replace(predicted=cautious.probabilities.argmax(axis=1).astype(np.uint16))
    _, (_, difference) = assess_together([accurate, cautious])
    assert (difference.judged_by, difference.verdict) == ("mean_cost", 1)
    assert difference.estimates["error_rate"].low > 0


def test_a_difference_stays_within_what_is_possible():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=300).astype(np.uint16)
    table, groups = rng.dirichlet(np.ones(3), 300), np.arange(300) // 6
    given = table.argmax(axis=1).astype(np.uint16)
    both = [Answers(truth, each, table, None, groups) for each in (given, given.clip(max=1))]
    difference = list(assess_together(both))[1][1].estimates["precision"]
    assert -1 <= difference.low < difference.high <= 1


@pytest.mark.parametrize("has_look_alikes", [False, True])
def test_ranking_alike_cases_together_changes_nothing(monkeypatch, has_look_alikes):
    rng = np.random.default_rng(0)
    leaves = rng.dirichlet(np.ones(20), 30)
    if has_look_alikes:  # with the same sum of squares, and mostly the same likelihood
        leaves[0], leaves[1] = np.eye(20)[:2]
    table, truth = leaves[rng.integers(30, size=9000)], rng.integers(20, size=9000, dtype=np.uint16)
    whole = truth, table.argmax(axis=1).astype(np.uint16), table
    answers = joined([Answers(*(each[a : a + 300] for each in whole)) for a in range(0, 9000, 300)])
    signatures = table @ rng.random(20) * (not has_look_alikes)
    assert bool(alike_cases.kinds_of(answers, signatures.round(9), Workers())) != has_look_alikes
    together = assess(answers).estimates
    monkeypatch.setattr(alike_cases, "LEAST_CLASSES", 21)
    assert together == assess(answers).estimates
