"""What `import` decided for each column."""

from collections.abc import Mapping, Sequence

from c45py.data.readings import Reading
from c45py.errors import counted, quoted
from c45py.io.importing.column import Decision
from c45py.report.plain_tables import aligned

EXPLAINED = {"two-digit years": "years 69 to 68 as 1969 to 2068", "zones": "zones, as UTC"}


def decisions_text(decisions: Sequence[Decision], n_unknown: Mapping[int, int]) -> str:
    rows = [["column", "type", "note", "unknown"]]
    for number, (attribute, reason, _) in enumerate(decisions):
        kind = counted(len(attribute.values), "value") if attribute.values else attribute.kind.value
        note = ", ".join(filter(None, [reason, *_described(attribute.reading)]))
        rows.append([attribute.name, kind, note, str(n_unknown.get(number, ""))])
    return "".join(aligned(rows, left=3))


def _described(reading: Reading) -> list[str]:
    return [
        "decimal commas" * (reading.decimal == ","),
        *(f"in {quoted(unit)}" for unit in reading.units[:1]),
        reading.dates,
        *(EXPLAINED.get(feature, feature) for feature in reading.features),
    ]
