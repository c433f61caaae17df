from collections.abc import Iterable

from c45py._kernels.table import Table
from c45py.workers import Workers

class Layout:
    def __init__(self, table: Table, attributes: Iterable[int], workers: Workers) -> None: ...
