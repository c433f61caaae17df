"""C5.0's classifiers, from the same files, many times faster."""

__version__ = "0.3.0"

TYPE_CHECKING = False  # importing `typing` for it would slow every command
if TYPE_CHECKING:
    from c45py.estimators import *  # noqa: F403

__all__ = [  # noqa: F405
    "C45Classifier",
    "C50Classifier",
    "CFSSelector",
    "ForestClassifier",
    "FuzzyRoughSelector",
    "FuzzyTreeClassifier",
    "MRMRSelector",
    "NaiveBayesClassifier",
    "ScorecardClassifier",
    "SmallTreeClassifier",
    "WinnowSelector",
    "WrapperSelector",
    "load",
    "read_stem",
]


def __getattr__(name: str) -> object:
    """The estimators are imported on first use, since the command line does without them."""
    if name not in __all__:
        raise AttributeError(f"module 'c45py' has no attribute {name!r}")
    try:
        import c45py.estimators
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("sklearn", "pandas"):
            raise
        raise ImportError(
            f"c45py.{name} needs scikit-learn and pandas; install them with:"
            " pip install 'c45py[sklearn]'"
        ) from error
    return getattr(c45py.estimators, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
