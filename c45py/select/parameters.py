"""The parameters of each selector, and of the rankers."""

from c45py.parameters import Parameters, choice, whole


class SelectorParameters(Parameters):
    pass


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


SELECTORS: dict[str, type[SelectorParameters]] = {
    each.name: each
    for each in (
        CFSParameters,
        WrapperParameters,
        MRMRParameters,
        QuickReductParameters,
        WinnowParameters,
    )
}
