"""How the commands that use a saved classifier choose it."""

import os
from typing import Any

import click

from c45py.cli import option_tools
from c45py.cli.console import tell, warn
from c45py.cli.preloading import import_numpy
from c45py.errors import InputError
lazy from c45py.kinds.table import find_model, load_model
lazy from c45py.models.model import Model

model_options = option_tools.together(
    option_tools.option(
        "-f",
        "--filestem",
        "stem",
        metavar="STEM",
        help="Use the classifier last built for STEM, which must still fit STEM.names.",
    ),
    option_tools.flag("-r", "--rules", help="Use the saved rules, even if a tree is newer."),
    option_tools.option(
        "--model", metavar="FILE", help="Use the classifier in FILE, which needs no other file."
    ),
)


def load_chosen(stem: str | None, given: dict[str, Any]) -> tuple[Model, str]:
    """The model, and the path of its file."""
    if given["rules"] and given["model"]:
        raise click.UsageError("choose one of -r and --model.")
    import_numpy()
    if given["model"]:
        path = given["model"]
    elif stem:
        path = find_model(stem, given["rules"], lambda note: tell("note", note))
    else:
        raise click.UsageError("name a classifier, with -f STEM or --model FILE.")
    model = load_model(path, stem, warn)
    if stem and not os.path.lexists(stem + ".names") and given["model"]:
        warn(f"there is no {stem}.names, so the model is not checked against it")
    if given["rules"] and not model.classifier.kind.endswith("rules"):
        raise InputError(f"{path} does not hold rules; build them with: c45py -f {stem} -r")
    return model, path
