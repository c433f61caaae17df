"""Regroups the chunks of a file into blocks of whole cases, which can be parsed apart."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import islice

from c45py._kernels.parse.case_parser import CaseParser
from c45py._kernels.parse.lines import has_open_quote
from c45py._kernels.parse.parsed_block import SKIPPED
from c45py._kernels.parse.tokens import LONGEST_TOKEN, Scanner
from c45py._kernels.parse.vocabulary import Vocabulary
from c45py.io.cases.dialect import Dialect
from c45py.io.text import Place, Text, joined

LOOK_AHEAD = 4 * LONGEST_TOKEN  # the parser may seek so far for a closing quote


def opening(texts: Iterator[Text]) -> Text:
    """Enough chunks to show the file's dialect, however long the comments at its top."""
    first, count = next(texts), 1
    while True:
        scanner = Scanner(first.content)
        scanner.more()
        if 2 * scanner.position < len(first.content) or not (more := [*islice(texts, count)]):
            return first
        first, count = joined([first, *more]), 2 * count


def blocks(texts: Iterable[Text], dialect: Dialect) -> Iterator[Place]:
    """At least one. Each is a text, and where its first case may start."""
    waiting: list[Text] = []
    start, n_waiting, n_tried = dialect.start, 0, 0
    for text in texts:
        waiting.append(text)
        n_waiting += len(text.content)
        if n_waiting < 2 * n_tried:  # or a vast case would take quadratic time
            continue
        whole = joined(waiting)
        cut = _last_case_end(whole.content, start, dialect)
        if cut == start < n_waiting:
            n_tried = n_waiting
            continue
        yield Place(whole._replace(content=whole.content[:cut]), start)
        waiting, start, n_waiting, n_tried = [], 0, n_waiting - cut, 0
        if n_waiting:
            line = whole.first_line + whole.line_ends(0, cut)
            waiting.append(Text(whole.path, whole.content[cut:], line))
    if waiting:
        yield Place(joined(waiting), start)


def _last_case_end(content: bytes, start: int, dialect: Dialect) -> int:
    """Usually the end of the text. If a case might run on from there, the parser decides."""
    if _ends_plainly(content, dialect) and not has_open_quote(content, dialect.separator):
        return len(content)
    holds = array("i", [SKIPPED]) * len(dialect.fields)
    parser = CaseParser(content, Vocabulary(dialect.separator), holds, [], 1)
    return parser.last_start(start, len(content) - LOOK_AHEAD * (b'"' in content))


def _ends_plainly(content: bytes, dialect: Dialect) -> bool:
    """Whether the last line ends with a value, so that no later line can continue it."""
    separator = dialect.separator.encode()
    tail = content[-LONGEST_TOKEN:]  # or all of the text would be copied
    stop = len(content) - len(tail) + len(tail.rstrip(b" \t\r\n".replace(separator, b"")))
    start = 1 + content.rfind(b"\n", 0, stop)
    line = content[max(start, 1 + content.rfind(b"\r", start, stop)) : stop]
    return b"|" not in line and line[-1:] not in b"\\ \t" + separator
