"""Seeded tables of typed values, and writers for each format and dialect."""

import csv
import datetime
import gzip
import io
import random
from pathlib import Path

import pyarrow as pa
import xlsxwriter
from pyarrow import parquet

WORDS = [
    "St. Louis, MO",
    "Zürich",
    'say "hi"',
    "a|b",
    "12:30 flight",
    "it's",
    "€ zone",
    "back\\slash",
]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d"]
TIMES = ["%H:%M:%S", "%I:%M:%S %p", "%H:%M:%S.%f"]


def random_table(seed, n_rows=150):
    """Its columns by name. The class depends on each, and None is unknown."""
    rng, start = random.Random(seed), datetime.datetime(2020, 1, 1)
    makers = {
        "amount": lambda u: round(u * 9000 - 2000, 2),
        "dose (mg)": lambda u: round(1 + u, 3),
        "ratio": lambda u: u / 3,
        "count": lambda u: int(u * 30) * 150,
        "city": lambda u: WORDS[int(u * len(WORDS))],
        "opened": lambda u: start.date() + datetime.timedelta(int(u * 900)),
        "seen": lambda u: start + datetime.timedelta(minutes=int(u * 10**6)),
        "hour": lambda u: (start + datetime.timedelta(seconds=int(u * 86400))).time(),
    }
    names = ["amount", *rng.sample(list(makers)[1:], 4)]
    draws = [[rng.random() for _ in names] for _ in range(n_rows)]
    columns = {"customer id": [f"k{n}" for n in range(n_rows)]}
    for place, name in enumerate(names):
        columns[name] = [None if rng.random() < 0.05 else makers[name](u[place]) for u in draws]
    columns["outcome"] = ["yes" if sum(u) > len(u) / 2 else "no" for u in draws]
    return columns


def spelt_rows(columns, rng, is_european):
    """As text, in one style for each column."""

    def speller(name):
        date, time = rng.choice(DATES), rng.choice(TIMES)
        grouping = rng.choice(["", ","]) if name != "ratio" else ""
        unit = rng.choice(["{}", "{}", "${}", "{} kg", "EUR {}", "{}%"])
        blank, zone = rng.choice(["", "?", "NaN", "null"]), rng.choice([None, 0, -5, 5.5])

        def spell(value):
            if isinstance(value, int | float):
                text = format(value, grouping)
                return unit.format(text.translate(str.maketrans(",.", ".,") if is_european else {}))
            if isinstance(value, datetime.datetime):
                if zone is None:
                    return value.strftime(f"{date} {time}")
                shift = datetime.timezone(datetime.timedelta(hours=zone))
                return value.replace(tzinfo=datetime.UTC).astimezone(shift).isoformat()
            if isinstance(value, datetime.date | datetime.time):
                return value.strftime(date if isinstance(value, datetime.date) else time)
            return blank if value is None else value

        return spell

    spelt = [list(map(speller(name), values)) for name, values in columns.items()]
    return [list(columns), *map(list, zip(*spelt, strict=True))]


def write_text(path, columns, seed):
    """Returns the rows, without any title or footer."""
    rng, text = random.Random(seed), io.StringIO()
    separator = rng.choice(",;\t|")
    rows = spelt_rows(columns, rng, is_european=separator == ";")
    title = rng.choice([[], [["Customers"], []], [["# made by a program"], ["# version", "2"]]])
    total = ["Total", "12345", *[""] * (len(columns) - 2)]
    footer = rng.choice([[], [total], [[], ["Source: a survey"]]])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerows(title + rows + footer)
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    Path(path).write_bytes(gzip.compress(content) if rng.random() < 0.3 else content)
    return rows


def write_parquet(path, columns):
    parquet.write_table(pa.table(columns), path, row_group_size=64)


def write_workbook(path, sheets):
    """`sheets` has the rows of each, by name."""
    with xlsxwriter.Workbook(path) as book:
        styles = {datetime.date: "yyyy-mm-dd", datetime.time: "hh:mm:ss"}
        styles[datetime.datetime] = "yyyy-mm-dd hh:mm"
        formats = {kind: book.add_format({"num_format": text}) for kind, text in styles.items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    sheet.write(row, column, cell, formats.get(type(cell)))


def write_arff(path, columns):
    def quote(value):
        text = str(value).replace("\\", "\\\\").replace("'", "\\'")
        return "?" if value is None else text if isinstance(value, int | float) else f"'{text}'"

    types = {"opened": "date yyyy-MM-dd", "seen": "date 'yyyy-MM-dd HH:mm:ss'"}
    types |= {"hour": "date HH:mm:ss", "customer id": "string"}
    lines = ["% a remark", "@RELATION r"]
    for name, values in columns.items():
        words = sorted({value for value in values if isinstance(value, str)})
        kind = types.get(name) or (f"{{{','.join(map(quote, words))}}}" if words else "numeric")
        lines.append(f"@attribute {quote(name)} {kind}")
    rows = (",".join(map(quote, row)) for row in zip(*columns.values(), strict=True))
    Path(path).write_text("\n".join([*lines, "@data", *rows, ""]))
