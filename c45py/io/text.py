"""A piece of an input file as UTF-8, and places in it."""

from typing import NamedTuple

from c45py._kernels.parse.lines import count_line_ends


class Text(NamedTuple):
    path: str
    content: bytes
    first_line: int = 1  # if this is part of the file

    def line_ends(self, start: int, stop: int) -> int:
        return count_line_ends(self.content[start:stop])

    def place(self, position: int) -> str:
        return f"{self.path}, line {self.first_line + self.line_ends(0, position)}"


class Place(NamedTuple):
    text: Text
    position: int

    def __str__(self) -> str:
        return self.text.place(self.position)


def joined(texts: list[Text]) -> Text:
    return texts[0]._replace(content=b"".join([text.content for text in texts]))
