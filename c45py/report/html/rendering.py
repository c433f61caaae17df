"""Fills a template, and inlines the styles and scripts so that the page needs nothing else."""

import base64
import hashlib
import os
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from c45py import __version__

STYLES = ("page.css", "figures.css", "measures.css", "classifier.css", "line_up.css", "print.css")
NO_FIGURE = "\N{EN DASH}"


def render(template: str, scripts: Sequence[str] = (), **values: object) -> bytes:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # each template runs once, and compiling is most of its time
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {"percent": percent, "whole_percent": whole_percent, "figure": figure}
    script = _joined(scripts)
    page = environment.get_template(template).render(
        values,
        version=__version__,
        style=_joined(STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")  # a file's name need not be valid UTF-8


def without_folders(paths: Sequence[str]) -> list[str]:
    """Folders are private, so paths that differ only in them are numbered instead."""
    names = list(map(os.path.basename, paths))
    return [
        name if names.count(name) == 1 else f"{name} ({names[:place].count(name) + 1})"
        for place, name in enumerate(names)
    ]


def percent(share: float | None, decimals: int = 1) -> str:
    return NO_FIGURE if share is None else f"{100 * share:.{decimals}f}%"


def whole_percent(percentage: float) -> str:
    """Halves go up, as in the text report."""
    return f"{int(percentage + 0.5)}%" if percentage >= 0.5 else "<1%"


def figure(number: float | None, decimals: int = 0) -> str:
    return NO_FIGURE if number is None else f"{number:,.{decimals}f}"


def _joined(assets: Sequence[str]) -> Markup:
    folder = files(__package__) / "assets"
    return Markup("".join((folder / name).read_text("utf-8") for name in assets))
