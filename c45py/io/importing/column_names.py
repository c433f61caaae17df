"""What a column's name says of it."""

import re
from functools import cache

from c45py.io.headers import UNNAMED

IDS = {"id", "ids", "uuid", "guid", "identifier", "rowid", "rownames", "rowname", "pk"}
PERSON = "customer|household|individual|member|participant|patient|person|respondent|subject|user"
THING = "acc?(oun)?t|case|client|cust|emp(loyee)?|invoice|order|record|serial|student|ticket|row"
ID_NAME = re.compile(rf"({PERSON})|({PERSON}|{THING})(id|key|no|nr|nbr|num|number|ref|#)|mrn|ssn")
ORDINARY_WORDS = ("paid", "valid", "acid", "oid", "quid", "fluid", "solid", "rid", "lipid", "bid")
# These are IDs only if nearly every row has its own: think of a musical key, or a price index.
PERHAPS_IDS = {
    "key",
    "index",
    "idx",
    "row",
    "no",
    "nr",
    "nbr",
    "num",
    "number",
    "ref",
    "serial",
    "code",
}
PERHAPS_IDS |= {"account", "phone", "telephone", "ssn", "record", "obs", "seq", "case"}
CODES = {"zip", "zipcode", "postcode", "plz", "fips", "code", "sku", "phone", "isbn", "ean"}
QUANTITIES = {"age", "year", "years", "month", "months", "week", "weeks", "day", "days", "hour"}
QUANTITIES |= {"hours", "minute", "minutes", "time", "period", "dose", "amount", "price", "count"}
QUANTITIES |= {"size", "rank", "score", "weight", "height", "length", "width", "depth", "level"}
QUANTITIES |= {"temperature", "distance", "quantity", "total", "cost", "income", "salary", "tenure"}


@cache
def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def is_row_index(heading: str, place: int) -> bool:
    """As pandas and R write one."""
    is_unnamed = (
        place == 0
        if not heading
        else heading.startswith("Unnamed") and UNNAMED.fullmatch(heading.partition(".")[0])
    )
    return bool(is_unnamed or re.fullmatch(r"__index_level_\d+__|level_0|\.\.\.1|_c0", heading))


def names_an_id(name: str) -> bool:
    words = _words(name)
    if ID_NAME.fullmatch("".join(words)):
        return True
    return words[-1] in IDS or words[0] in IDS


def may_name_an_id(name: str) -> bool:
    words = _words(name)
    if words[-1].endswith(ORDINARY_WORDS) or "of" in words:
        return False
    return words[-1] in PERHAPS_IDS or words[-1].endswith(("id", "num", "#")) or name == "X"


def names_a_code(name: str) -> bool:
    return _words(name)[-1] in CODES and "of" not in _words(name)


def names_a_quantity(name: str) -> bool:
    return not QUANTITIES.isdisjoint(_words(name))
