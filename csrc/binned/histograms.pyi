from c45py.arrays import Array

class BinnedCases:
    def __init__(self, bins: Array, n_bins: Array, is_ordered: Array) -> None: ...
