from c45py.data.dataset import Dataset

class NativeDataset:
    def __init__(self, dataset: Dataset) -> None: ...
