"""The scalar measures, in the order of the reports. docs/evaluating.md defines them."""

import math
from typing import NamedTuple

LEAST_LIKELIHOOD = 1e-6  # log loss counts no probability as less


class Measure(NamedTuple):
    title: str
    lower_is_better: bool = False
    least: float = 0
    most: float = 1
    is_share: bool = False  # of cases, so shown as a percentage
    follows_positive: bool = False  # whether it is of the positive class, if there is one


MEASURES = {
    "error_rate": Measure("error rate", lower_is_better=True, is_share=True),
    "mean_cost": Measure("mean cost", lower_is_better=True, most=math.inf),
    "balanced_accuracy": Measure("balanced accuracy", is_share=True),
    "precision": Measure("precision", is_share=True, follows_positive=True),
    "recall": Measure("recall", is_share=True, follows_positive=True),
    "f1": Measure("F1", follows_positive=True),
    "mcc": Measure("MCC", least=-1),
    "kappa": Measure("kappa", least=-1),
    "auc": Measure("AUC", follows_positive=True),
    "average_precision": Measure("average precision", follows_positive=True),
    "brier": Measure("Brier score", lower_is_better=True, most=2),
    "log_loss": Measure("log loss", lower_is_better=True, most=-math.log(LEAST_LIKELIHOOD)),
}
