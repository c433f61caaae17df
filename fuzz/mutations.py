"""Changes to whole words and lines, which get further into a text format than changes to bytes."""

import random
import re

PIECES = re.compile(rb"-?\d[\d.]*(?:e[-+]?\d+)?|\w+|.", re.DOTALL)
GROUPS = re.compile(rb'\[[^][]*\]|\{[^{}]*\}|\w+="[^ \n]*"|"[^"\n]*"|[^\n]*\n')
NUMBERS = b"""0 -0 1 2 3 -1 0.5 255 256 4097 65001 65536 2147483647 -2147483649 99999999999999999999
    1e-4 1e-45 1e-320 3.4e38 -3.4e38 1e39 1e308 1e999 nan NaN inf -Infinity null true""".split()
ODDITIES = [b"", b"[]", b"{}", b'""', b"?", b"N/A", b"\\ud800", b"\\u0000", b"\xff", b"x" * 10_000]


def mutated(content: bytes, seed: int) -> bytes:
    chance = random.Random(seed)
    found = list(chance.choice([PIECES, PIECES, GROUPS]).finditer(content))
    if not found:
        return content
    numbers = [match for match in found if match[0][-1:].isdigit()]
    if numbers and chance.random() < 0.4:
        old, new = chance.choice(numbers), chance.choice(NUMBERS)
    else:
        old, other = chance.choice(found), chance.choice(found)[0]
        new = chance.choice([other, other, old[0] + other, b"", chance.choice(ODDITIES)])
    if chance.random() < 0.1:
        return content.replace(old[0], new, 20)
    return content[: old.start()] + new + content[old.end() :]
