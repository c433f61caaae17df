"""Seeded applications that exercise what the real data sets do not."""

import shutil

import numpy as np

from c45py.io.chunks import read_text
from c45py.io.names.grammar import parse_names


def with_costs(stem, folder):
    """A copy of a real application, with random costs."""
    copy = folder / f"{stem.name}-costs"
    for suffix in (".names", ".data"):
        shutil.copyfile(f"{stem}{suffix}", f"{copy}{suffix}")
    classes = parse_names(read_text(f"{stem}.names"), print).classes
    _write_costs(copy, classes, np.random.default_rng(0))
    return copy


def with_weights(stem, folder):
    """A copy of a real application, with a random case weight before each case."""
    copy, rng = folder / f"{stem.name}-weights", np.random.default_rng(0)
    names = stem.with_suffix(".names").read_text().splitlines(keepends=True)
    first = next(n for n, line in enumerate(names) if ":" in line.partition("|")[0])
    names.insert(first, "case weight: continuous.\n")
    copy.with_suffix(".names").write_text("".join(names))
    lines = stem.with_suffix(".data").read_text().splitlines(keepends=True)
    cases = [f"{rng.uniform(0.2, 3):.2f},{line}" for line in lines if line[0] not in "|\n"]
    copy.with_suffix(".data").write_text("".join(cases))
    return copy


def _write_costs(stem, classes, rng):
    pairs = [(a, b) for a in classes for b in classes if a != b]
    entries = [f"{a}, {b}: {rng.choice([0.5, 1, 2, 3, 7.5])}\n" for a, b in pairs]
    stem.with_suffix(".costs").write_text("".join(entries))


def write_application(
    stem,
    seed,
    cases=None,
    unknown=0.0,
    not_applicable=0.0,
    weights=False,
    costs=False,
    n_classes=None,
):
    """Writes STEM.names and STEM.data, and STEM.costs if asked."""
    rng = np.random.default_rng(seed)
    cases = cases or int(rng.choice([40, 120, 400, 1500, 5000]))
    n_classes = n_classes or int(rng.choice([2, 2, 3, 5]))
    declarations, columns = [], []
    scores = rng.normal(size=(cases, n_classes)) * rng.uniform(0.2, 1.5)
    for number in range(rng.integers(2, 9)):
        declaration, column, bins = _attribute(rng, cases)
        absent = rng.random(cases) < not_applicable * rng.integers(2)
        bins[absent] = bins.max() + 1
        column[absent] = "N/A"
        scores += rng.normal(size=(bins.max() + 1, n_classes))[bins] * rng.uniform(0, 1)
        column[rng.random(cases) < unknown * rng.integers(2)] = "?"
        declarations.append(f"a{number}: {declaration}.")
        columns.append(column)
    if weights:
        declarations.append("case weight: continuous.")
        columns.append(np.round(rng.uniform(0.2, 3, cases), 2).astype(str))
    classes = np.array([f"c{number}" for number in range(n_classes)])
    columns.append(classes[scores.argmax(axis=1)])
    stem.with_suffix(".names").write_text(
        "\n".join([", ".join(classes) + ".", *declarations]) + "\n"
    )
    rows = zip(*columns, strict=True)
    stem.with_suffix(".data").write_text("".join(",".join(row) + "\n" for row in rows))
    if costs:
        _write_costs(stem, classes, rng)
    return stem


def _attribute(rng, cases):
    """A declaration, its values as text, and a bin for each on which the class depends."""
    kind = rng.choice(["real", "whole", "date", "time", "discrete", "ordered", "open"])
    if kind in ("discrete", "ordered", "open"):
        arity = int(rng.choice([2, 3, 4, 7, 12, 30]))
        shares = rng.dirichlet(np.ones(arity))
        codes = rng.choice(arity, cases, p=shares)
        values = np.array([f"value{code}" for code in range(arity)], object)
        listed = "[ordered] " * (kind == "ordered") + ", ".join(values)
        return f"discrete {arity}" if kind == "open" else listed, values[codes], codes
    signal = rng.normal(size=cases)
    if kind == "real":
        text = [f"{value:.3f}" for value in signal * 10]
    elif kind == "whole":
        text = np.rint(signal * rng.choice([1, 4, 30])).astype(int).astype(str)
    elif kind == "date":
        days = np.rint(signal * 200).astype(int).astype("timedelta64[D]")
        text = (np.datetime64("2020-06-01") + days).astype(str)
    else:
        seconds = np.clip(43200 + signal * 9000, 0, 86399).astype(int)
        text = [f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds]
    declaration = kind if kind in ("date", "time") else "continuous"
    return declaration, np.array(text, object), np.digitize(signal, np.sort(rng.normal(size=3)))


def write_task(stem, task, seed):
    """400 cases of 30 uniform attributes. Returns the few on which the class depends."""
    rng = np.random.default_rng(seed)
    values, (i, j, k) = rng.random((400, 30)).round(6), rng.choice(30, 3, replace=False).tolist()
    x, y, z = values[:, i], values[:, j], values[:, k]
    positive = x * y * z**2 > 0.125 if task == "product" else (x + y) ** 3 < 0.125
    names = "no, yes.\n" + "".join(f"a{number}: continuous.\n" for number in range(30))
    classes = np.where(positive, "yes", "no")
    rows = (",".join(map(str, [*row, y])) for row, y in zip(values.tolist(), classes, strict=True))
    stem.with_suffix(".names").write_text(names)
    stem.with_suffix(".data").write_text("\n".join(rows) + "\n")
    return {i, j, k} if task == "product" else {i, j}
