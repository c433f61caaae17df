"""Scores cases that a person describes, one question at a time."""

import sys

import click
import numpy as np

from c45py.data.arithmetic import with_formulas
from c45py.data.columns import column_of_meanings
from c45py.data.dataset import Cases, Dataset, View
from c45py.errors import InputError, did_you_mean, quoted
from c45py.io.fields import Field, fields_of
from c45py.kinds.table import kind_of
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.models.probabilities import probabilities_of
from c45py.report.explanations import explainer
from c45py.workers import Workers


class Dialogue:
    def __init__(self, model: Model, workers: Workers) -> None:
        self.classifier, self.schema, self.workers = model.classifier, model.schema, workers
        self.kind = kind_of(self.classifier)
        self.needed = self.schema.with_inputs(self.classifier.tested_attributes)
        self.fields = {f.number: f for f in fields_of(self.schema) if f.number in self.needed}
        self.explain = explainer(self.classifier, self.schema, self.kind)
        self.answers: dict[int, float] = {}

    def run(self) -> None:
        click.echo("Answer ? if a value is unknown.", err=True)
        self.complete()
        while self.revise():
            self.complete()

    def ask(self, prompt: str) -> str | None:
        click.echo(prompt, nl=False, err=True)
        return line.strip() if (line := sys.stdin.readline()) else None

    def case(self) -> View:
        columns = {
            number: column_of_meanings(
                field.attribute, np.array([self.answers.get(number, field.unknown)])
            )
            for number, field in self.fields.items()
        }
        cases = Cases(self.schema, with_formulas(self.schema, columns, 1, self.needed), 1)
        return Dataset(cases, labelled=False).view()

    def unanswered(self, attribute: int) -> list[int]:
        return sorted(
            (self.schema.with_inputs([attribute]) & self.fields.keys()) - self.answers.keys()
        )

    def complete(self) -> None:
        """Ask until the classifier is satisfied, and give its verdict."""
        while True:
            case, members = self.case(), members_of(self.classifier)
            consulted = (a for member in members for a in self.kind.questions(member, case))
            if (attribute := next((a for a in consulted if self.unanswered(a)), None)) is None:
                break
            if not self.question(self.fields[self.unanswered(attribute)[0]]):
                raise InputError("the answers ended before the case was complete")
        (labels, _), table = probabilities_of(self.classifier, case, self.workers)
        confidence = table[0, labels[0]].clip(0.01, 0.99)
        click.echo(f"-> {self.schema.classes[labels[0]]} [{confidence:.2f}]")
        (explanation,) = self.explain(case, labels, self.workers)
        click.echo(f"   {explanation}")

    def question(self, field: Field) -> bool:
        values = field.attribute.values
        choices = f" ({', '.join(values[:10])}{', ...' * (len(values) > 10)})" if values else ""
        while (answer := self.ask(f"{field.attribute.name}{choices}: ")) is not None:
            if answer and (meaning := field.meaning(answer)) is not None:
                self.answers[field.number] = meaning
                return True
            click.echo(f"{quoted(answer)} {field.complaint(answer)}", err=True)
        return False

    def revise(self) -> bool:
        """Forget one answer, or all; or return False to finish."""
        asked = {self.fields[n].attribute.name.casefold(): n for n in self.answers}
        while answer := self.ask("What if? Name an attribute to change, or `new`; Enter quits: "):
            if answer.casefold() in asked:
                del self.answers[asked[answer.casefold()]]
                return True
            if answer == "new":
                self.answers.clear()
                return True
            click.echo(f"{quoted(answer)} was not asked for{did_you_mean(answer, asked)}", err=True)
        return False
