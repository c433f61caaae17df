"""How the commands that use a saved classifier choose it."""

from typing import TYPE_CHECKING, Any

import click

from c45py.cli import options
from c45py.cli.console import tell, warn

if TYPE_CHECKING:
    from c45py.models.loading import Model

model_options = options.together(
    options.option(
        "-f",
        "--filestem",
        "stem",
        required=True,
        metavar="STEM",
        help="Use STEM.names and the classifier last saved for STEM.",
    ),
    options.flag("-r", "--rules", help="Use the saved rules, even if a tree is newer."),
    options.option("--model", metavar="FILE", help="Use the classifier in FILE."),
)


def load_chosen(stem: str, given: dict[str, Any]) -> tuple["Model", str]:
    """The model, and the path of its file."""
    if given["rules"] and given["model"]:
        raise click.UsageError("choose one of -r and --model.")

    from c45py.models.loading import find_model, load_model

    path = given["model"] or find_model(stem, given["rules"], lambda note: tell("note", note))
    return load_model(stem, path, warn), path
