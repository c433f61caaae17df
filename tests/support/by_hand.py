"""Scores cases as a person would, from a printed small tree or scorecard and nothing else."""

import re

BLANKS = {"unknown": "?", "N/A": "N/A"}


def meets(condition, case):
    """The case has each value as text. Ordered values end in their place, as the tests' do."""
    words, *others = condition.split(" or ")
    if match := re.fullmatch(r"(\w+) is (.*)", words):
        return case[match[1]] in [BLANKS[word] for word in [match[2], *others]]
    name = re.search(r"\b[a-z]\w*", words)[0]
    if (value := case[name]) in BLANKS.values():
        return value in [BLANKS[word] for word in others]
    if words == f"{name} has a value":
        return True
    if match := re.fullmatch(r"\w+ (not )?in \{(.*)\}|\w+ = (.*)", words):
        return (value in (match[2] or match[3]).split(", ")) != bool(match[1])
    if match := re.fullmatch(r"\w+ in \[value(\d+)-value(\d+)\]", words):
        return int(match[1]) <= int(value.removeprefix("value")) <= int(match[2])
    low, above, high = re.fullmatch(r"(?:(\S+) < )?\w+ (?:> (\S+)|<= (\S+))", words).groups()
    low, value = low or above, _ordinal(value)
    return (not low or _ordinal(low) < value) and (not high or value <= _ordinal(high))


def _ordinal(text):
    """Dates and times sort as their digits do."""
    return re.sub(r"\D", "", text) if re.search(r"\d[-/:]\d", text) else float(text)


def by_tree(report, case):
    """The class, its probability, and any other probabilities that are printed."""
    text = report.partition("Decision tree:\n\n")[2]
    lines = text.partition("\n\n")[0].splitlines()
    wanted, n_leaves, found = 0, 0, []
    for line in lines:
        margin, condition, leaf = re.fullmatch(
            r"((?:: {3}|:\.{3}| {4})*)(.*?):?( \w+ \(.*)?", line
        ).groups()
        depth, n_leaves = len(margin) // 4, n_leaves + bool(leaf)
        wanted = min(wanted, depth)
        if depth == wanted and (not condition or meets(condition, case)):
            wanted += 1
            found += [(n_leaves, leaf)] if leaf else []
    ((number, leaf),) = found
    label, confidence = re.fullmatch(r" (\w+) \(.*\) \[(.*)\]", leaf).groups()
    listed = re.search(rf"(?ms)^ +{number}:(.*?)(?=^ +\d+:|^$)", text)
    shares = re.findall(r"(\w+) (\d\.\d+)", listed[1] if listed else "")
    return label, {label: float(confidence)} | {name: float(p) for name, p in shares}


def by_scorecard(report, case, classes):
    text = report.partition("Scorecard:\n")[2].partition("Evaluation on")[0]
    totals = dict.fromkeys(classes, 0)
    for conditions, points in re.findall(
        r"(?m)^(?:Start|Rule).*\n((?:\t[^-].*\n|\t-\d.*\n)*)\t->  (.*)", text
    ):
        if all(meets(line.strip(), case) for line in conditions.splitlines()):
            for number, name in re.findall(r"([-+]\d+) (\w+)", points):
                totals[name] += int(number)
    if match := re.search(r"Probability of (\w+), by total", text):
        total, rows = (
            totals[match[1]],
            re.findall(r"(-?\d+)(?: to (-?\d+))?: (\d\.\d+)", text[match.end() :]),
        )
        (share,) = (float(p) for low, high, p in rows if int(low) <= total <= int(high or low))
        if rule := re.search(r"Class (\w+) if the total is (\S+) or more, otherwise (\w+)", text):
            return rule[1] if total >= int(rule[2]) else rule[3], {match[1]: share}
        return re.search(r"Class (\w+) whatever", text)[1], {match[1]: share}
    doubling = int(re.search(r"2\^\(its total / (\d+)\)", text)[1])
    odds = {name: 2 ** (total / doubling) for name, total in totals.items()}
    shares = {name: each / sum(odds.values()) for name, each in odds.items()}
    return _decided(text, shares), shares


def _decided(text, shares):
    if "most points" in text:
        return max(shares, key=shares.get)
    if "this factor" in text:
        factors = dict(re.findall(r"(?m)^\t(\w+): (\S+)$", text))
        return max(shares, key=lambda name: shares[name] * float(factors[name]))
    costs = {(a, b): float(cost) for a, b, cost in re.findall(r"(\w+) for (\w+): (\S+)", text)}
    return min(shares, key=lambda a: sum(p * costs.get((a, b), a != b) for b, p in shares.items()))
