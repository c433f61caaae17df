"""The models that compare's --try and --all ask for."""

import shlex
from collections.abc import Sequence

import click

from c45py.cli import learning_options
from c45py.cli.option_tools import is_given
from c45py.cli.parameters import checked_choices, make_pipeline
from c45py.errors import InputError
lazy from c45py.evaluate.entries import BASELINE, Entry
lazy from c45py.io.application import Application
lazy from c45py.learn.learner import prepared

STANDARD = (
    "--max-leaves 4",
    "--max-leaves 8",
    "--max-leaves 16",
    "--max-leaves 32",
    "--max-rules 16",
    "",
    "--rules",
    "--boost",
    "--learner forest",
)


@click.command(add_help_option=False)
@learning_options.building_options
def _one_model() -> None:
    """Only its parser is used."""


def line_up_entries(context: click.Context) -> list[Entry]:
    """Options that are spelt alike make one entry."""
    given = context.params
    for option in _one_model.params:
        if option.name and is_given(context, option.name):
            raise click.UsageError(
                f"{option.opts[0]} shapes a model, so with --try or --all it goes inside the"
                " quotes of a --try."
            )
    texts = [*STANDARD * given["all"], *given["tries"]]
    entries = [_entry(text, context) for text in texts]
    return list(dict.fromkeys([BASELINE, *entries] if given["all"] else entries))


def check_against(application: Application, entries: Sequence[Entry]) -> None:
    """--balance cannot go with costs, which only the files show."""
    for entry in entries:
        if entry.options and entry.pipeline.learner.is_balanced:
            try:
                prepared(application.data.view(), entry.pipeline.learner)
            except InputError as error:
                where = f"{_spelt(entry.options)} on {application.stem}"
                raise InputError(f"{where}: {error.messages[0]}") from None


def _entry(text: str, outer: click.Context) -> Entry:
    try:
        words = _words(text)
        with _one_model.make_context("--try", list(words)) as context:
            if context.params["utility"] == learning_options.BARE:
                raise click.UsageError("a bare -u asks for STEM.test, which compare pools.")
            learner, selector = checked_choices(context)
    except click.UsageError as error:
        raise click.UsageError(f"{_spelt(text)}: {_reason(error, outer)}") from None
    pipeline = make_pipeline(context.params | {"seed": outer.params["seed"]}, learner, selector)
    spelling = " ".join(" ".join(words).split())
    return Entry(spelling or "default tree", pipeline, spelling)


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise click.UsageError(f"{str(error).lower()}.") from None


def _reason(error: click.UsageError, outer: click.Context) -> str:
    if not isinstance(error, click.NoSuchOption):
        return error.format_message()
    name = error.option_name
    if any(name in option.opts for option in outer.command.params):
        return f"{name} is for the whole comparison, so it goes outside --try."
    guess = f" Did you mean {error.possibilities[0]}?" if error.possibilities else ""
    return f"{name} is not an option that shapes a model.{guess}"


def _spelt(text: str) -> str:
    return f"--try {text!r}"
