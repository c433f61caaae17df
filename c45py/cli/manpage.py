"""Prints the man page, made from the commands' own definitions. `make man` saves it."""

import inspect
from collections.abc import Iterator

import click

from c45py import __version__
from c45py.cli.help_layout import CommandWithHeadings
from c45py.cli.main import COMMANDS, load_command

FILES = {
    "STEM.names": "The classes and the attributes.",
    "STEM.data": "The training cases.",
    "STEM.test": "Test cases; optional. By default, evaluate reads them too.",
    "STEM.cases": "Cases for predict to score.",
    "STEM.costs": "Misclassification costs; optional.",
    "STEM.tree, STEM.rules": "The saved classifier, in C5.0's format. Replaced only when whole.",
    "STEM.KIND.json": "Other saved classifiers. KIND is small-tree, scorecard, forest, bayes,"
    " fuzzy-tree or fuzzy-rules.",
}
STATUSES = {
    "0": "Success.",
    "1": "Bad input, a failed write, or no more memory. Earlier files are left as they were.",
    "2": "A wrong command line.",
    "3": "A --require is not met. The report was written, but no classifier was saved.",
    "141": "The reader of the output closed the pipe early. Files were still saved.",
}


def man_page() -> str:
    lines = [
        f'.TH C45PY 1 "" "c45py {__version__}" "User Commands"',
        ".SH NAME",
        r"c45py \- build readable classifiers as C5.0 does",
        ".SH SYNOPSIS",
    ]
    for name in COMMANDS:
        word = "[train]" if name == "train" else name
        command = load_command(name)
        usage = " ".join(command.collect_usage_pieces(click.Context(command)))
        lines += [rf"\fBc45py\fR {word} \fI{usage}\fR", ".br"]
    lines.pop()
    for name in COMMANDS:
        lines += _command(name, load_command(name))
    lines += [".SH FILES", *_items(FILES), '.SH "EXIT STATUS"', *_items(STATUSES)]
    return "\n".join(lines) + "\n"


def _command(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command)
    yield f'.SH "C45PY {name.upper()}"'
    yield from _paragraphs(command.help)
    if isinstance(command, CommandWithHeadings):
        for heading, records in command.sections(context).items():
            yield from (f'.SS "{heading}"', *_items(dict(records)))
    else:
        helps = (p.get_help_record(context) for p in command.params)
        yield from _items({term: text for term, text in filter(None, helps) if text})
    yield from _paragraphs(command.epilog)


def _paragraphs(text: str | None) -> Iterator[str]:
    for paragraph in filter(None, inspect.cleandoc(text or "").split("\n\n")):
        lines = [_escape(line) for line in paragraph.removeprefix("\b\n").splitlines()]
        yield ".PP"
        yield from [".nf", *lines, ".fi"] if paragraph.startswith("\b") else lines


def _items(descriptions: dict[str, str]) -> Iterator[str]:
    for term, description in descriptions.items():
        yield from (".TP", rf"\fB{_escape(term)}\fR", _escape(description))


def _escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-")
    return rf"\&{text}" if text.startswith((".", "'")) else text


if __name__ == "__main__":
    print(man_page(), end="")
