"""A job's function, which goes to each worker once, and its results, which never carry it back."""

import io
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from c45py.data.dataset import Dataset
from c45py.workers import Workers


class Parcel(NamedTuple):
    run: Callable[[int, Workers], Any]
    shared: list[object]  # what both ends have, so that a result need only give its place here

    def pack_result(self, result: object) -> bytes:
        places = {id(each): place for place, each in enumerate(self.shared)}

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: object) -> int | None:
                return places.get(id(part))

        Pickler(file := io.BytesIO()).dump(result)
        return file.getvalue()

    def unpack_result(self, content: bytes) -> Any:
        shared = self.shared

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, place: int) -> object:
                return shared[place]

        return Unpickler(io.BytesIO(content)).load()


def packed(run: Callable[[int, Workers], Any]) -> tuple[Parcel, bytes]:
    """It shares each dataset that the function holds, with its schema and costs."""
    shared: list[object] = []

    class Pickler(pickle.Pickler):
        def reducer_override(self, part: object) -> Any:
            if isinstance(part, Dataset):
                shared.extend(each for each in (part, part.schema, part.costs) if each is not None)
            return NotImplemented

    parcel = Parcel(run, shared)  # the list is full by the time that pickling comes to it
    Pickler(file := io.BytesIO()).dump(parcel)
    return parcel, file.getvalue()
