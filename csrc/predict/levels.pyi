from c45py.arrays import Array, Doubles, Labels

class Levels:
    def __init__(self, levels: Doubles, starts: Array) -> None: ...
    def count(
        self, table: Doubles, truth: Labels, first_label: int, stop_label: int, counts: Doubles
    ) -> None: ...
    def look_up(
        self, table: Doubles, truth: Labels, by_slot: Doubles, by_case: Doubles
    ) -> None: ...
