"""Frozen records of parameters, which hold their own defaults and check themselves."""

from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple

SEEDS = 4096  # as many as C5.0's generator has


class Range(NamedTuple):
    least: int | None
    most: int | None
    is_whole: bool

    def __contains__(self, value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, Integral if self.is_whole else Real):
            return False
        number = float(value)
        is_high_enough = self.least is None or number >= self.least
        return is_high_enough and (self.most is None or number <= self.most)

    def __str__(self) -> str:
        bounds = (("at least", self.least), ("at most", self.most))
        limits = " and ".join(f"{words} {end:,}" for words, end in bounds if end is not None)
        return f"a {'whole ' * self.is_whole}number{' of ' * bool(limits)}{limits}"


def whole(default: int | None, least: int | None = None, most: int | None = None) -> Any:
    """None is allowed too if it is the default."""
    return field(default=default, metadata={"allowed": Range(least, most, is_whole=True)})


def real(default: float, least: int, most: int) -> Any:
    return field(default=default, metadata={"allowed": Range(least, most, is_whole=False)})


def choice(*names: str) -> Any:
    """The first is the default."""
    return field(default=names[0], metadata={"allowed": names})


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """A field that is not declared by one of the functions above is a switch."""

    name: ClassVar[str]  # of the learner or selector, as users give it

    def __post_init__(self) -> None:
        for each in fields(self):
            value, allowed = getattr(self, each.name), self.allowed(each.name)
            if value is not each.default and value not in allowed:
                wanted = allowed if isinstance(allowed, Range) else " or ".join(map(repr, allowed))
                raise ValueError(f"{self.name}: {each.name} must be {wanted}, not {value!r}")

    @classmethod
    def field_names(cls) -> list[str]:
        return [each.name for each in fields(cls)]

    @classmethod
    def allowed(cls, name: str) -> Range | tuple[Any, ...]:
        metadata = cls.__dataclass_fields__[name].metadata
        allowed: Range | tuple[Any, ...] = metadata.get("allowed", (False, True))
        return allowed

    def record(self) -> dict[str, Any]:
        """As plain data, for a model file."""
        return {"name": self.name, "parameters": {n: getattr(self, n) for n in self.field_names()}}
