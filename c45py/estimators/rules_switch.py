"""`rules` is both a parameter, as in `C50Classifier(rules=True)`, and the method `rules()`."""

from typing import Any

from c45py.estimators.classifier import Classifier


class _Both:
    """It is true or false as the parameter is, and calling it gives the table of rules."""

    def __init__(self, estimator: Classifier) -> None:
        self._estimator, self._value = estimator, vars(estimator)["rules"]

    def __call__(self) -> Any:
        return Classifier.rules(self._estimator)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __eq__(self, other: object) -> bool:
        return bool(self._value == other)

    def __repr__(self) -> str:
        return repr(self._value)


class _Switch:
    def __get__(self, estimator: Classifier | None, owner: type) -> Any:
        return False if estimator is None else _Both(estimator)  # the class's is the default

    def __set__(self, estimator: Classifier, value: object) -> None:
        estimator.__dict__["rules"] = bool(value) if isinstance(value, _Both) else value


class WithRulesSwitch(Classifier):
    rules: Any = _Switch()

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), "rules": vars(self)["rules"]}
