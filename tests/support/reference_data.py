"""Where the reference data sets are. They are not part of the project."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED_DATA = Path(os.environ.get("C45PY_DATA", ROOT.parent / "shared" / "data"))


def data_sets() -> list[Path]:
    """The stems NAME/NAME."""
    paths = sorted(SHARED_DATA.glob("*/*.names"))
    return [path.with_suffix("") for path in paths if path.stem == path.parent.name]
