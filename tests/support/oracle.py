"""The measures as scikit-learn has them. Classes are numbers."""

import warnings

import numpy as np
from sklearn import metrics


def expected_measures(truth, predicted, table, positive, is_averaged, costs=None):
    """The cases must have at least two classes. `costs` are by predicted class, then true class."""
    labels = list(range(table.shape[1]))
    counted = np.unique(truth) if is_averaged else [positive]
    with warnings.catch_warnings(action="ignore"):  # of classes that have no cases
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            truth, predicted, labels=counted, average="macro", zero_division=0
        )
        return {
            "error_rate": metrics.zero_one_loss(truth, predicted),
            "mean_cost": None if costs is None else np.mean(costs[predicted, truth], dtype=float),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
            "precision": precision if is_averaged or positive in predicted else None,
            "recall": recall,
            "f1": f1,
            "mcc": metrics.matthews_corrcoef(truth, predicted),
            "kappa": metrics.cohen_kappa_score(truth, predicted),
            "auc": np.mean([metrics.roc_auc_score(truth == c, table[:, c]) for c in counted]),
            "average_precision": np.mean(
                [metrics.average_precision_score(truth == c, table[:, c]) for c in counted]
            ),
            "brier": metrics.brier_score_loss(truth, table, labels=labels, scale_by_half=False),
            "log_loss": metrics.log_loss(truth, np.maximum(table, 1e-6), labels=labels),
        }
