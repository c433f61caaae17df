"""The report as JSON. docs/json.md describes every key."""

import time
from collections.abc import Iterator, Mapping, Sequence

from c45py.data.schema import Schema
from c45py.evaluate.cross_validation import CrossValidation, Figures, Summary
from c45py.evaluate.experiment import Experiment
from c45py.evaluate.holdout import Holdout
from c45py.evaluate.requirements import Check
from c45py.evaluate.scoring import Evaluation, Score
from c45py.models.ensemble import members_of
from c45py.report.classifier_records import costs_record, rounded
from c45py.report.json_document import dump
from c45py.report.measure_records import (
    agreement_record,
    assessment_record,
    check_records,
    measured_record,
)
from c45py.report.presenter import Presenter, Record
from c45py.select.selection import Fit, Selection


def json_report(
    experiment: Experiment,
    kind: Presenter,
    options: Mapping[str, object],
    checks: Sequence[Check],
    started: float,
) -> Iterator[str]:
    result, schema = experiment.result, experiment.application.schema
    record: Record = {"options": options, "seed": experiment.plan.seed, "input": _input(experiment)}
    if isinstance(result, Holdout):
        record |= _fit(result.fit, schema, kind)
        record["training"] = _evaluation(result.on_training, schema)
        record["test"] = _evaluation(result.on_test, schema) if result.on_test else None
        if result.assessment:
            record["test"] |= assessment_record(result.assessment, schema.classes)
    elif isinstance(result, CrossValidation):
        folds = [
            _fit(fit, schema, kind) | {"test": _evaluation(e, schema)} for fit, e in result.folds
        ]
        assert result.assessment
        summary = _summary(result.summary) | assessment_record(result.assessment, schema.classes)
        record["cross_validation"] = {"folds": folds, "kept": _kept(result.kept, schema)} | summary
    else:
        assert result.measured
        summary = _summary(result.summary) | measured_record(result.measured, schema.classes)
        record["repeats"] = summary | {
            "count": result.n_repeats,
            "interval": [rounded(percent / 100) for percent in result.interval],
            "kept": _kept(result.kept, schema),
        }
    record["requirements"] = check_records(checks)
    return dump("report", record | {"seconds": round(time.monotonic() - started, 3)})


def _kept(counts: Mapping[int, int], schema: Schema) -> list[Record]:
    return [{"attribute": schema.attributes[a].name, "folds": n} for a, n in counts.items()]


def _input(experiment: Experiment) -> Record:
    application = experiment.application
    schema, costs = application.schema, application.costs
    listing = schema.listing
    return {
        "stem": application.stem,
        "cases": experiment.n_cases,
        "pooled_test_cases": application.n_pooled,
        "cases_without_class": sum(
            d.n_classless for d in (application.data, application.test) if d
        ),
        "attributes": [attribute.name for attribute in schema.attributes],
        "classes": schema.classes,
        "target": None if schema.target is None else schema.attributes[schema.target].name,
        "grouped_by": application.data.group_name,
        "case_weights": schema.case_weight is not None,
        "costs": costs_record(costs),
        "included": schema.listed_names if listing and listing.included else None,
        "excluded": schema.listed_names if listing and not listing.included else None,
    }


def ranking_records(scores: dict[int, float], schema: Schema) -> list[Record]:
    return [{"attribute": schema.attributes[n].name, "score": each} for n, each in scores.items()]


def selection_record(selection: Selection, schema: Schema) -> Record:
    names = [attribute.name for attribute in schema.attributes]
    befores = [frozenset[int](), *(step.subset for step in selection.path)]
    record: Record = {
        "method": selection.method,
        "selected": [names[attribute] for attribute in selection.kept],
        "offered": selection.n_offered,
        "merit": selection.merit,
        "path": [
            {
                "added": [names[attribute] for attribute in sorted(step.subset - before)],
                "removed": [names[attribute] for attribute in sorted(before - step.subset)],
                "merit": step.score,
            }
            for before, step in zip(befores, selection.path, strict=False)
        ],
        "locally_predictive": [names[attribute] for attribute in selection.added],
        "order": [names[attribute] for attribute in selection.order],
    }
    if selection.scores is not None:
        record["ranking"] = ranking_records(selection.scores, schema)
    if selection.importances is not None:
        record["importance"] = [
            {"attribute": names[attribute], "error_rise": rounded(importance - 1)}
            for attribute, importance in selection.importances.items()
        ]
    return record


def _fit(fit: Fit, schema: Schema, kind: Presenter) -> Record:
    training, stop = fit.training, fit.training.early_stop
    boosting = {
        "trials_kept": len(members_of(training.classifier)),
        "stopped": stop and ("very accurate" if stop.accurate else "very inaccurate"),
        "abandoned": bool(stop and stop.abandoned),
    }
    return {
        "selection": selection_record(fit.selection, schema) if fit.selection else None,
        "classifiers": [kind.record(classifier, schema) for classifier in training.built],
        "boosting": boosting if training.boosted else None,
        "remarks": training.remarks,
    }


def _evaluation(evaluation: Evaluation, schema: Schema) -> Record:
    def score(each: Score) -> Record:
        return {
            "size": each.size,
            "errors": each.errors,
            "error_rate": evaluation.rate(each.errors),
            "mean_cost": each.mean_cost,
        }

    record: Record = {"cases": evaluation.n_cases} | score(evaluation.score)
    record["trials"] = [score(trial) for trial in evaluation.trials]
    record["utility_bands"] = [score(band) for band in evaluation.bands or ()]
    if evaluation.usage is not None:
        record["attribute_usage"] = [
            {
                "attribute": schema.attributes[a].name,
                "cases": count,
                "share": evaluation.rate(count),
            }
            for a, count in evaluation.usage.items()
        ]
    return record | agreement_record(evaluation.confusion, schema.classes)


def _summary(summary: Summary) -> Record:
    def figures(row: Figures) -> Record:
        values = {
            "size": row.size,
            "error_rate": row.error_percent / 100,
            "mean_cost": row.mean_cost,
        }
        return {key: value and rounded(value) for key, value in values.items()}

    return {
        "rows": [figures(row) for row in summary.rows],
        "mean": figures(summary.mean),
        "standard_error": figures(summary.standard_error),
    }
