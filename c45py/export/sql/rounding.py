"""Rounds doubles in SQL to the same bits as in Python."""

from c45py.data.arithmetic import SIGNIFICANT_DIGITS
from c45py.data.readings import FIFTEEN_DIGITS
from c45py.data.schema import LARGEST_NUMBER
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import double

SINGLE_DIGITS = range(6, 10)  # the shortest spelling of a float32 is one of these roundings
NO_FRACTIONS = "4503599627370496e0"  # from 2^52 on, every double is whole


def rint(number: str) -> str:
    """SQL's round takes halves away from zero, not to even."""
    return (
        f"CASE WHEN abs({number}) >= {NO_FRACTIONS} THEN {number}"
        f" WHEN {number} < 0 THEN {number} - {NO_FRACTIONS} + {NO_FRACTIONS}"
        f" ELSE {number} + {NO_FRACTIONS} - {NO_FRACTIONS} END"
    )


def rounded(query: Pipeline, number: str, size: str = "", digits: int = SIGNIFICANT_DIGITS) -> str:
    """To the decimals at which `size`, by default the number itself, has so many digits."""
    size = size or number
    magnitude = (
        f"CASE WHEN abs({size}) < 1e-280 THEN -280"
        f" WHEN abs({size}) <= {double(LARGEST_NUMBER)} THEN floor(log10(abs({size}))) END"
    )
    decimals = f"abs({digits - 1} - {magnitude})"
    # 10^23 is halfway between two doubles, and libraries' pow differs about it.
    power = query.add(f"CASE {decimals} WHEN 23 THEN 1e23 ELSE pow(10, {decimals}) END", size)
    return query.add(
        f"CASE WHEN abs({number}) >= 1e{digits - 1}"
        f" THEN {rint(f'{number} / {power}')} * {power}"
        f"\n      ELSE {rint(f'{number} * {power}')} / {power} END",
        number,
        power,
    )


def as_typed(query: Pipeline, number: str) -> str:
    """0.1 for single precision's 0.10000000149, and any other number as it is."""
    shorter = [rounded(query, number, digits=digits) for digits in SINGLE_DIGITS]
    margin = f"abs({number}) / {double(1 / FIFTEEN_DIGITS)}"
    choices = "".join(
        f" WHEN abs({query.dialect.single(each)} - {number}) <= {margin} THEN {each}"
        for each in shorter
    )
    return query.add(f"CASE{choices} ELSE {number} END", number, *shorter)
