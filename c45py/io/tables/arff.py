"""Weka's ARFF."""

import datetime
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from c45py._kernels.parse.numerals import Notation, NumeralFormat
from c45py._kernels.parse.table_rows import RowSplitter
from c45py._kernels.parse.vocabulary import Vocabulary
from c45py.arrays import Array
from c45py.data.schema import Attribute, Kind
from c45py.errors import InputError, counted, quoted
from c45py.io.source import Source
from c45py.io.tables.delimited import BLOCK_BYTES
from c45py.io.tables.grid import Grid, grid_of_rows, grid_of_text
from c45py.io.tables.table import EPOCH_SECONDS, Omissions, Table, Typed
from c45py.io.text import Text, joined

TOKEN = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|%.*|[{}]|[^\s,{}%]++""")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
DATA = re.compile(rb"(?im)(?:^|(?<=\r))[ \t]*@data\b[^\r\n]*(?:\r\n?|\n)?")
WEIGHT = re.compile(rb"[,\s]\{\s*[-+\d.eE]+\s*\}")
JAVA_DATES = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"}
JAVA_DATES |= {"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M"}
JAVA_DATES |= {"ss": "%S", "SSS": "%f", "a": "%p", "EEE": "%a", "EEEE": "%A", "Z": "%z", "z": "%Z"}
JAVA_DATES |= {"X": "%z", "XX": "%z", "XXX": "%z", "D": "%j", "m": "%M", "s": "%S"}
CELLS_PER_BLOCK = 1 << 20  # sparse rows take far more room than their text


def _tokens(line: str) -> list[str]:
    tokens = TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])


def _lines(text: Text) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.content.splitlines(), text.first_line):
        if tokens := _tokens(line.decode()):
            yield number, tokens


def arff_table(source: Source, with_weights: bool) -> Table:
    """Any weights of its rows become a last column, if asked for."""
    texts = source.chunks(BLOCK_BYTES)
    header, body = _parted(texts)
    reader = _Reader(source.name)
    for line, tokens in _lines(header):
        reader.declare(line, tokens)
    headings, unread = [attribute.name for attribute in reader.attributes], [body]
    if with_weights and any(WEIGHT.search(text.content) for text in unread.pop()):
        reader.has_weights, headings = True, [*headings, "case weight"]

    def blocks(omissions: Omissions) -> Iterator[Grid]:
        n_rows = 0
        for text in unread.pop() if unread else _parted(source.chunks(BLOCK_BYTES))[1]:
            for grid in reader.grids(text):
                yield reader.with_types(
                    grid._replace(numbers=n_rows + 1 + np.arange(len(grid.lines)))
                )
                n_rows += len(grid.lines)

    declared = {n: a for n, a in enumerate(reader.attributes) if a.kind is not Kind.LABEL}
    return Table(source.name, headings, blocks, declared=declared)


def _parted(texts: Iterator[Text]) -> tuple[Text, Iterable[Text]]:
    """What comes before @data, and what comes after."""
    above: list[Text] = []
    for text in texts:
        if match := DATA.search(text.content):
            line = text.first_line + text.line_ends(0, match.end())
            header = joined([*above, text._replace(content=text.content[: match.start()])])
            return header, chain([Text(text.path, text.content[match.end() :], line)], texts)
        above.append(text)
    raise InputError(f"{above[0].path} has no line @data, so it is not whole ARFF")


class _Reader:
    def __init__(self, name: str) -> None:
        self.name, self.has_weights = name, False
        self.attributes: list[Attribute] = []  # a string is a label here
        self.date_formats: dict[int, str] = {}  # for strptime, of those that need it
        self.known = Vocabulary()

    def error(self, line: int, fault: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {fault}")

    def declare(self, line: int, tokens: list[str]) -> None:
        if tokens[0].lower() == "@relation":
            return
        if tokens[0].lower() != "@attribute" or len(tokens) < 3:
            raise self.error(line, f"expected @attribute NAME TYPE, but found {quoted(tokens[0])}")
        number, name, kind = len(self.attributes), _unquoted(tokens[1]), tokens[2].lower()
        if kind == "{" and tokens[-1] == "}" and len(tokens) > 4:
            values = tuple(dict.fromkeys(_unquoted(token).strip() for token in tokens[3:-1]))
            attribute = Attribute(name, Kind.DISCRETE, values)
        elif re.match("numeric|real|integer", kind):  # a range may follow
            attribute = Attribute(name, Kind.CONTINUOUS)
        elif kind in ("string", "date"):
            attribute = Attribute(name, Kind.LABEL if kind == "string" else Kind.TIMESTAMP)
            pattern = " ".join(map(_unquoted, tokens[3:]))
            if kind == "date" and pattern and not re.match("yyyy[-/]MM[-/]dd", pattern):
                self.date_formats[number] = found = _strptime_format(pattern)
                if "%d" in found and "%y" not in found.lower():
                    raise self.error(
                        line,
                        f"attribute {quoted(name)}: the date format {quoted(pattern)} has a day but"
                        " no year; add the year, or declare it as string",
                    )
        else:
            raise self.error(
                line,
                f"attribute {quoted(name)} must be numeric, string, date or a list of values,"
                f" not {quoted(' '.join(tokens[2:]))}",
            )
        self.attributes.append(attribute)
        for word in (*attribute.values, "?"):
            self.known.add(number, word, np.nan)

    def grids(self, text: Text) -> Iterator[Grid]:
        """At least one. Most files are so plain that they can be split as CSV is."""
        width = len(self.attributes)
        if not self.has_weights and not re.search(rb'[{%\\\t"]', text.content):
            rows = RowSplitter(text.content, ",", width, True, quote="'")
            grid = grid_of_text(rows, text.first_line).take(rows.lengths > 0)
            if (grid.lengths == width).all() and (grid.fills == width).all():
                yield grid
                return
        cells: list[list[str]] = []
        lines: list[int] = []
        for line, tokens in _lines(text):
            if len(cells) * width > CELLS_PER_BLOCK:
                yield grid_of_rows(cells, np.array(lines, np.int64))
                cells, lines = [], []
            cells.append(self._row(line, tokens))
            lines.append(line)
        yield grid_of_rows(cells, np.array(lines, np.int64))

    def _row(self, line: int, tokens: list[str]) -> list[str]:
        weight, width = "1", len(self.attributes)
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            weight, tokens = tokens[-2], tokens[:-3]
        cells = [_unquoted(token) if token[0] in "'\"" else token for token in tokens]
        if tokens[0] == "{":
            places, values = cells[1:-1:2], cells[2:-1:2]
            if (
                tokens[-1] != "}"
                or len(places) != len(values)
                or not all(p.isdecimal() and len(p) < 10 and int(p) < width for p in places)
            ):
                raise self.error(line, f"a sparse row must pair columns below {width} with values")
            cells = [
                a.values[0] if a.values else "0" if a.kind is Kind.CONTINUOUS else "?"
                for a in self.attributes
            ]
            for place, value in zip(places, values, strict=True):
                cells[int(place)] = value
        if len(cells) != width:
            raise self.error(
                line, f"the row has {counted(len(cells), 'value')}, but {width} are declared"
            )
        return [*cells, weight] if self.has_weights else cells

    def with_types(self, grid: Grid) -> Grid:
        typed = {}
        for column, attribute in enumerate(self.attributes):
            texts = grid.texts(column)
            if column in self.date_formats:
                typed[column] = self._moments(grid, column)
            elif attribute.kind is Kind.CONTINUOUS:
                # What does not fit is left as text, so that it can be called unknown.
                values, misfits = texts.read(NumeralFormat(Notation.NUMBER), self.known, column)
                typed[column] = Typed(values, Kind.CONTINUOUS, has_text=bool(len(misfits)))
            elif attribute.values:
                for row in texts.read(None, self.known, column)[1][:1]:
                    raise self._misfit(grid, row, column, "is not one of its declared values")
        return grid._replace(typed_columns=typed)

    def _moments(self, grid: Grid, column: int) -> Typed:
        seconds, texts = {"?": np.nan}, list(grid.texts(column))
        for text in dict.fromkeys(texts).keys() - {"?"}:
            try:
                moment = datetime.datetime.strptime(text, self.date_formats[column])
            except ValueError, re.error:
                raise self._misfit(
                    grid, texts.index(text), column, "does not fit its date format"
                ) from None
            zoned = moment.replace(tzinfo=moment.tzinfo or datetime.UTC)
            seconds[text] = EPOCH_SECONDS + zoned.timestamp() // 1
        values: Array = np.array([seconds[text] for text in texts], float)
        if re.search("%[YyjdmbB]", self.date_formats[column]):
            return Typed(values, Kind.TIMESTAMP, has_text=False)
        return Typed(values % 86_400, Kind.TIME, has_text=False)

    def _misfit(self, grid: Grid, row: int, column: int, fault: str) -> InputError:
        name, cell = self.attributes[column].name, grid.texts(column)[row]
        return self.error(grid.lines[row], f"attribute {quoted(name)}: {quoted(cell)} {fault}")


def _strptime_format(pattern: str) -> str:
    """From Java's SimpleDateFormat."""

    def translated(match: re.Match[str]) -> str:
        return (
            match[1].replace("%", "%%")
            if match[1] is not None
            else JAVA_DATES.get(match[0], match[0])
        )

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", translated, pattern)
