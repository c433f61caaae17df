"""Frozen records of parameters, which hold their own defaults and check themselves."""

from dataclasses import Field, FrozenInstanceError, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, dataclass_transform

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


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Parameters:
    """A field that is not declared by one of the functions above is a switch.

    Subclasses are frozen dataclasses. They share these methods, since generating a set for each
    would add a twentieth to a small run.
    """

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    name: ClassVar[str]  # of the learner or selector, as users give it

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or one would be generated
        dataclass(cls, init=False, repr=False, eq=False, match_args=False)

    def __init__(self, **values: Any) -> None:
        if strange := values.keys() - self.field_names():
            raise TypeError(f"{self.name} has no parameter {min(strange)!r}")
        vars(self).update({each.name: each.default for each in fields(self)} | values)
        self.__post_init__()

    def __post_init__(self) -> None:
        for each in fields(self):
            value, allowed = getattr(self, each.name), self.allowed(each.name)
            if value is not each.default and value not in allowed:
                wanted = allowed if isinstance(allowed, Range) else " or ".join(map(repr, allowed))
                raise ValueError(f"{self.name}: {each.name} must be {wanted}, not {value!r}")

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self.name, *vars(self).values()))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({values})"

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
        return {"name": self.name, "parameters": dict(vars(self))}
