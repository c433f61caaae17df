"""Failures that are the user's to mend, and the wording they share."""

__lazy_modules__ = ["difflib"]

import difflib
from collections.abc import Callable, Iterable, Sequence

MOST_SHOWN = 10
MOST_COMPARED = 1000  # in search of what a word was meant to be


class InputError(Exception):
    """One message for each problem, each saying where it is and what to do."""

    def __init__(self, *messages: str) -> None:
        super().__init__("\n".join(messages))
        self.messages = messages


def quoted(text: str) -> str:
    """Users' text for a message: short, and with control characters spelled out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def first_few(texts: Sequence[str], most: int = 6, spell: Callable[[str], str] = quoted) -> str:
    return ", ".join(map(spell, texts[:most])) + ", ..." * (len(texts) > most)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    word, folded = word.casefold()[:200], {choice.casefold(): choice for choice in choices}
    # Comparing is slow, so a long list is cut down to the choices that start most like the word.
    candidates, length = list(folded), 0
    while len(candidates) > MOST_COMPARED and length < len(word):
        length += 1
        start = word[:length]
        if not (alike := [choice for choice in candidates if choice.startswith(start)]):
            break
        candidates = alike
    matches = difflib.get_close_matches(word, candidates[:MOST_COMPARED], n=1)
    return folded[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    match = nearest(word, choices)
    return "" if match is None else f" (did you mean {quoted(match)}?)"
