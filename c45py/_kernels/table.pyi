from c45py.data.dataset import Dataset

class Table:
    def __init__(self, dataset: Dataset) -> None: ...
