"""The grammar of a .names file."""

__lazy_modules__ = ["c45py.data.formula"]

import datetime
import re
from collections import Counter
from collections.abc import Callable
from itertools import islice, pairwise

from c45py._kernels.parse.numerals import Notation, parse_numeral
from c45py._kernels.parse.tokens import LONGEST_TOKEN, Ending, Grammar, Scanner
from c45py.data.formula import FormulaError, Scope, parse_formula
from c45py.data.readings import Reading, TableSettings
from c45py.data.schema import (
    MOST_ATTRIBUTES,
    MOST_CLASSES,
    MOST_VALUES,
    Attribute,
    Kind,
    Listing,
    Schema,
)
from c45py.data.values import spell_number
from c45py.errors import MOST_SHOWN, InputError, did_you_mean, quoted
from c45py.io.names.readings import READING, TABLE, conventions, parse_comment
from c45py.io.text import Text

BANNER = re.compile(rb"(?:\s*[;|][^\r\n]*)*+")
# Up to the first line that ends, but for a comment, in an unescaped period.
FORMULA = re.compile(rb"(?:\\.|\|[^\r\n]*|(?!\.[ \t]*(?:[|\r\n]|\Z))[^\\|])*+\.?", re.DOTALL)
COMMENT_OR_ESCAPE = re.compile(r"\\(.)|\|[^\r\n]*", re.DOTALL)
# Its group is a colon that declares an attribute.
COLON = re.compile(rb"\\.|\|[^\r\n]*|:\d\d:\d\d|cluded:|(:)", re.DOTALL)
CHOSEN = re.compile(rb" *\| chosen by ([^\r\n]+)")
TYPES = {kind.value: kind for kind in Kind if kind is not Kind.DISCRETE}
TOO_MANY_CLASSES = f"there are more than {MOST_CLASSES} classes; merge some"


def parse_names(text: Text, warn: Callable[[str], None], is_built: bool = False) -> Schema:
    """Once a model `is_built` from it, a formula that cannot be meant draws only a warning."""
    return _NamesParser(text, warn, is_built).parse()


class _EntryError(Exception):
    pass


class _NamesParser:
    def __init__(self, text: Text, warn: Callable[[str], None], is_built: bool) -> None:
        self.text, self.is_built = text, is_built
        self.report_warning = warn
        self.scanner = Scanner(text.content, grammar=Grammar.DECLARATIONS)
        self.entry_start = 0
        self.attributes: list[Attribute] = []
        self.numbers: dict[str, int] = {}
        self.scope = Scope(self.attributes)
        self.listing: Listing | None = None
        self.usual_reading = conventions(text.content)
        self.problems: list[str] = []
        self.last_placed = (0, text.first_line)  # a position and its line

    def parse(self) -> Schema:
        banner = BANNER.match(self.text.content)
        self.scanner.position = banner.end() if banner else 0
        if not self.scanner.more():
            raise InputError(f"{self.text.path} is empty; it must list the classes and attributes")
        first_start = self.entry_start = self.scanner.position
        try:
            heading, thresholds = self.read_first_entry()
            self.count_attributes()
            self.read_entries()
            self.entry_start = first_start
            if not self.problems:
                return self.checked(self.make_schema(heading, thresholds))
        except _EntryError as error:
            self.complain(str(error))
        raise InputError(*self.problems)

    def placed(self, message: str) -> str:
        """Lines are counted from the last message on, since every entry may have one."""
        start, line = self.last_placed
        if start > self.entry_start:
            start, line = 0, self.text.first_line
        line += self.text.line_ends(start, self.entry_start)
        self.last_placed = (self.entry_start, line)
        return f"{self.text.path}, line {line}: {message}"

    def complain(self, message: str) -> None:
        self.problems.append(self.placed(message))

    def warn(self, message: str) -> None:
        self.report_warning(self.placed(message))

    def past_limit(self, message: str) -> InputError:
        """It ends the reading, which could otherwise take long."""
        return InputError(*self.problems, self.placed(message))

    def count_attributes(self) -> None:
        """By their colons, so that too many are refused without parsing those that fit."""
        content, start = self.text.content, self.scanner.position
        if content.count(b":", start) <= MOST_ATTRIBUTES:
            return
        colons = (match for match in COLON.finditer(content, start) if match[1])
        if excess := next(islice(colons, MOST_ATTRIBUTES, None), None):
            self.entry_start = excess.start()
            raise self.past_limit(
                f"there are more than {MOST_ATTRIBUTES} attributes; leave some columns out"
            )

    def read_token(self) -> tuple[str, Ending]:
        token, ending = self.scanner.next_token()
        if len(token.encode()) >= LONGEST_TOKEN:
            raise _EntryError(
                f"{quoted(token)} is longer than the limit of {LONGEST_TOKEN - 1} bytes; shorten it"
            )
        return token, ending

    def read_list(self, owner: str, most: int, excess: str) -> list[str]:
        """`excess` is the message for a list of more than `most`."""
        tokens: list[str] = []
        ending = Ending.SEPARATOR
        while ending == Ending.SEPARATOR:
            if len(tokens) == most:
                raise self.past_limit(excess)
            token, ending = self.read_token()
            tokens.append(token)
        if ending in (Ending.COLON, Ending.DEFINITION):
            raise _EntryError(
                f"{owner} runs into a colon after {quoted(tokens[-1])};"
                " end the list with a period, or write a colon in a value as \\:"
            )
        if "" in tokens:
            raise _EntryError(f"{owner} has an empty entry; remove the spare comma or fill it in")
        return tokens

    def read_first_entry(self) -> tuple[list[str], list[str]]:
        """The classes or the target's name, and the target's thresholds if it has any."""
        name, ending = self.read_token()
        if ending == Ending.COLON:
            owner = f"the list of thresholds for {quoted(name)}"
            return [name], self.read_list(owner, MOST_CLASSES - 1, TOO_MANY_CLASSES)
        self.scanner.position = self.entry_start
        return self.read_list("the list of classes", MOST_CLASSES, TOO_MANY_CLASSES), []

    def read_entries(self) -> None:
        while self.scanner.more() and len(self.problems) < MOST_SHOWN:
            self.entry_start = self.scanner.position
            try:
                self.read_entry()
            except _EntryError as error:
                self.complain(str(error))
                self.skip_line()

    def skip_line(self) -> None:
        line_end = re.compile(rb"[\r\n]|\Z").search(self.text.content, self.scanner.position - 1)
        self.scanner.position = max(line_end.end() if line_end else 0, self.entry_start + 1)

    def read_entry(self) -> None:
        name, ending = self.read_token()
        if not name and ending == Ending.PERIOD:
            return
        if not name or ending not in (Ending.COLON, Ending.DEFINITION):
            raise _EntryError(
                f"expected `name: type.` or `name := formula.` but found {quoted(name)};"
                " start a comment with |, and write a period before a space as \\."
            )
        if listing := re.fullmatch("attributes (in|ex)cluded", name.lower()):
            self.read_listing(included=listing[1] == "in")
            return
        # Even a faulty attribute is entered, so that later mentions of it are not errors too.
        duplicate = name in self.numbers
        attribute = Attribute(name, Kind.CONTINUOUS)
        try:
            is_formula = ending == Ending.DEFINITION
            attribute = self.read_formula(name) if is_formula else self.read_type(name)
            if not is_formula:
                attribute = self.with_reading(attribute)
        finally:
            self.numbers[name] = len(self.attributes)
            self.attributes.append(attribute)
        if duplicate:
            self.complain(f"there is already an attribute named {quoted(name)}; rename one")
        if name == "case weight" and attribute.kind is Kind.DISCRETE:
            self.complain("attribute 'case weight' must be continuous")

    def read_type(self, name: str) -> Attribute:
        title = f"attribute {quoted(name)}"
        excess = f"{title} has more than {MOST_VALUES} values; declare it as `label` or `ignore`"
        values = self.read_list(f"the declaration of {title}", MOST_VALUES, excess)
        keyword = values[0].lower() if len(values) == 1 else ""
        if keyword in TYPES:
            return Attribute(name, TYPES[keyword])
        if room := re.fullmatch(r"discrete(?: (.*)|([0-9]*))", keyword):
            if not re.fullmatch("0*([2-9]|[1-9][0-9]{1,15})", size := room[1] or room[2] or ""):
                raise _EntryError(
                    f"{title} needs the most values it can have, at least 2, as in `discrete 20`"
                )
            return Attribute(name, Kind.DISCRETE, most_values=int(size))
        ordered = values[0].lower().startswith("[ordered]")
        if ordered:
            values[0] = values[0][len("[ordered]") :].strip()
        self.warn_of_dead_values(values, title)
        return Attribute(name, Kind.DISCRETE, tuple(values), ordered and len(values) > 2)

    def with_reading(self, attribute: Attribute) -> Attribute:
        if match := READING.match(self.text.content, self.scanner.position):
            return attribute._replace(reading=self.settings(Reading, match))
        if attribute.is_numeric and any(self.usual_reading):
            return attribute._replace(reading=self.usual_reading)
        return attribute

    def settings[Settings: (Reading, TableSettings)](
        self, kind: type[Settings], match: re.Match[bytes]
    ) -> Settings:
        try:
            return parse_comment(kind, match[1])
        except ValueError as error:
            self.entry_start = match.start()
            raise _EntryError(
                f"the reading {quoted(match[1].decode())} is wrong: {error}"
            ) from None

    def warn_of_dead_values(self, values: list[str], owner: str) -> None:
        for value, count in Counter(values).items():
            if count > 1:
                self.warn(f"{owner} lists {quoted(value)} more than once; the first is used")
            if value == "?":
                self.warn(f"{owner} lists '?', which always means an unknown value")

    def read_formula(self, name: str) -> Attribute:
        match = FORMULA.match(self.text.content, self.scanner.position)
        assert match
        self.scanner.position = match.end()
        source = COMMENT_OR_ESCAPE.sub(lambda found: found[1] or "", match[0].decode())
        source = re.sub(r"[ \t\r\n]+", " ", source).strip().removesuffix(".")
        where = f"in the formula for {quoted(name)}"
        report = self.warn if self.is_built else self.complain
        try:
            return parse_formula(
                name, source, self.scope, self.warn, lambda doubt: report(f"{where}, {doubt}")
            )
        except FormulaError as error:
            raise _EntryError(f"{where}, {error}") from None

    def read_listing(self, included: bool) -> None:
        listed, start = set(), self.entry_start
        chosen = CHOSEN.match(self.text.content, self.scanner.position)
        while self.scanner.more() and len(self.problems) < MOST_SHOWN:
            self.entry_start = self.scanner.position
            name, _ = self.read_token()
            if name in self.numbers:
                listed.add(self.numbers[name])
            elif name:
                self.complain(
                    f"no attribute named {quoted(name)} is declared above this list, which must"
                    f" be the last entry{did_you_mean(name, self.numbers)}"
                )
        self.listing = Listing(
            included, frozenset(listed), start, chosen[1].decode() if chosen else ""
        )
        if included and self.numbers.get("case weight", -1) not in {-1, *listed}:
            self.warn("'case weight' is not among the attributes included, so cases are unweighted")

    def make_schema(self, heading: list[str], thresholds: list[str]) -> Schema:
        schema = Schema(tuple(self.attributes), (), datetime.date.today(), listing=self.listing)
        if match := TABLE.search(self.text.content):
            schema = schema._replace(table=self.settings(TableSettings, match))
        if len(heading) > 1:
            self.warn_of_dead_values(heading, "the list of classes")
            return schema._replace(classes=tuple(heading))
        name = heading[0]
        cuts = self.read_thresholds(name, thresholds)
        if name not in self.numbers:
            raise _EntryError(
                "the first entry must list the classes or name the target, but no attribute"
                f" is named {quoted(name)}{did_you_mean(name, self.numbers)}"
            )
        target = self.attributes[self.numbers[name]]
        if target.formula or not (target.kind is Kind.CONTINUOUS if cuts else target.values):
            raise _EntryError(
                f"the target {quoted(name)} must be declared with a list of values, or be"
                f" `continuous` and cut into classes, as in `{name}: 10, 20.`"
            )
        classes = _interval_names(name, cuts) if cuts else target.values
        return schema._replace(classes=classes, target=self.numbers[name], class_thresholds=cuts)

    def read_thresholds(self, name: str, tokens: list[str]) -> tuple[float, ...]:
        cuts: list[float] = []
        for token in tokens:
            cut = parse_numeral(token, Notation.NUMBER)
            if cut is None:
                raise _EntryError(
                    f"{quoted(token)} is not a class threshold for {quoted(name)};"
                    " the first entry must list the classes or name the target"
                )
            if cuts and cut <= cuts[-1]:
                raise _EntryError(f"class threshold {token} must be greater than the one before it")
            if float(f"{cut:g}") != cut:
                self.warn(f"C5.0 cannot read models with class threshold {token}: too many digits")
            cuts.append(cut)
        return tuple(cuts)

    def checked(self, schema: Schema) -> Schema:
        if len(schema.classes) > MOST_CLASSES:
            raise _EntryError(TOO_MANY_CLASSES)
        if not schema.attributes:
            raise _EntryError("no attributes follow the classes; declare one for each column")
        for number, attribute in enumerate(schema.attributes):
            if schema.target in attribute.inputs and schema.allows(number):
                self.warn(f"the formula for {quoted(attribute.name)} gives away the target")
            if _resembles_case_weight(attribute) and schema.allows(number):
                self.report_warning(
                    f"{self.text.path}: attribute {quoted(attribute.name)} is learnt from; name it"
                    " 'case weight' if it is to weight the cases"
                )
            if "N/A" in attribute.values and number != schema.target:
                self.report_warning(
                    f"{self.text.path}: attribute {quoted(attribute.name)} lists 'N/A',"
                    " which every attribute has already"
                )
        return schema


def _resembles_case_weight(attribute: Attribute) -> bool:
    name = attribute.name
    is_near = name != "case weight" and re.fullmatch(r"(?i)case[-_. ]?weights?", name)
    return attribute.is_numeric and bool(is_near)


def _interval_names(name: str, cuts: tuple[float, ...]) -> tuple[str, ...]:
    words = [spell_number(cut, digits=6) for cut in cuts]
    inner = [f"{low} < {name} <= {high}" for low, high in pairwise(words)]
    return (f"{name} <= {words[0]}", *inner, f"{name} > {words[-1]}")
