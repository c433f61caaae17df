from c45py.arrays import Doubles

CATEGORY: int
SKIPPED: int
LOCATED: int
HASHED: int

class ParsedBlock:
    def __len__(self) -> int: ...

def block_of(meanings: Doubles, is_numeric: bool) -> ParsedBlock: ...
