"""The parameters of each selector, and of the rankers."""

from typing import NamedTuple

from c45py.learn.parameters import LearnerParameters
from c45py.parameters import Parameters, choice, whole


class SelectorParameters(Parameters):
    @property
    def module(self) -> str:
        """The name of both the selector's module and its function."""
        return self.name.replace("-", "_")


class Pipeline(NamedTuple):
    learner: LearnerParameters
    selector: SelectorParameters | None = None


class _DirectedParameters(SelectorParameters):
    direction: str = choice("forward", "backward")

    @property
    def is_backward(self) -> bool:
        return self.direction == "backward"


class SearchParameters(_DirectedParameters):
    search: str = choice("best-first", "greedy")


class CFSParameters(SearchParameters):
    name = "cfs"

    locally_predictive: bool = True
    separate_unknowns: bool = False


class WrapperParameters(SearchParameters):
    name = "wrapper"

    seed: int = whole(0)


class MRMRParameters(_DirectedParameters):
    name = "mrmr"

    criterion: str = choice("mid", "miq")
    three_states: bool = False
    keep: int | None = whole(None, least=1)  # otherwise cross-validation decides
    seed: int = whole(0)


class QuickReductParameters(SelectorParameters):
    name = "fuzzy-rough"


class WinnowParameters(SelectorParameters):
    name = "winnow"


class RankParameters(Parameters):
    name = "rank"

    method: str = choice("gain", "gain-ratio", "chi2", "relief", "oner", "fuzzy-rough")
    separate_unknowns: bool = False
    sets: int = whole(5, 2, 20)
    seed: int = whole(0)


class TopRankedParameters(SelectorParameters):
    """A selector that is named after a ranker."""

    module = "top_ranked"

    keep: int | None = whole(None, least=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.keep is None:
            raise ValueError(f"{self.name}: keep must be given, since a ranker only orders")

    @property
    def ranker(self) -> RankParameters:
        settings = {name: value for name, value in vars(self).items() if name != "keep"}
        return RankParameters(method=self.name, **settings)


class _TabulatedParameters(TopRankedParameters):
    separate_unknowns: bool = False


class _SeededParameters(TopRankedParameters):
    seed: int = whole(0)


class GainParameters(_TabulatedParameters):
    name = "gain"


class GainRatioParameters(_TabulatedParameters):
    name = "gain-ratio"


class ChiSquaredParameters(_TabulatedParameters):
    name = "chi2"


class ReliefParameters(_SeededParameters):
    name = "relief"


class OneRuleParameters(_SeededParameters):
    name = "oner"


SELECTORS: dict[str, type[SelectorParameters]] = {
    each.name: each
    for each in (
        CFSParameters,
        WrapperParameters,
        MRMRParameters,
        QuickReductParameters,
        WinnowParameters,
        GainParameters,
        GainRatioParameters,
        ChiSquaredParameters,
        ReliefParameters,
        OneRuleParameters,
    )
}
