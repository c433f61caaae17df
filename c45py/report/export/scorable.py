"""What the SQL and the Python, which both score cases, need to know of a model."""

from typing import NamedTuple

from c45py import __version__
from c45py.data.schema import Schema
from c45py.errors import InputError, counted
from c45py.models.ensemble import members_of
from c45py.models.loading import Model
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree


class Scorable(NamedTuple):
    schema: Schema
    trees: list[Tree]
    rulesets: list[Ruleset]  # one of the two lists is empty
    default_class: int
    columns: list[int]  # the attributes that a case must give
    formulas: list[int]  # those to be computed, in order
    title: str

    @property
    def n_trials(self) -> int:
        return len(self.trees) + len(self.rulesets)


def scorable(model: Model, language: str) -> Scorable:
    classifier, schema = model
    members = members_of(classifier)
    trees = [member for member in members if isinstance(member, Tree)]
    rulesets = [member for member in members if isinstance(member, Ruleset)]
    if len(members) not in (len(trees), len(rulesets)):
        raise InputError(
            f"only the trees and rules of c5.0 and c4.5 can be exported to {language}, and this"
            " classifier is scored in another way; use --to json, or c45py predict"
        )
    needed = sorted(schema.with_inputs(classifier.tested_attributes))
    what = counted(len(members), "decision tree" if trees else "ruleset")
    return Scorable(
        schema,
        trees,
        rulesets,
        classifier.default_class,
        [number for number in needed if not schema.attributes[number].formula],
        [number for number in needed if schema.attributes[number].formula],
        f"Scores cases with {what} ({classifier.unit}: {classifier.size})."
        f" Exported by c45py {__version__}.",
    )
