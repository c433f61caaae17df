"""Saves what C5.0 prints for the bundled samples, so that the tests need no peer."""

import re
import tempfile
from itertools import product
from pathlib import Path

from peer import run_peer
from support.reference_data import ROOT

OPTIONS = ["", "-s -m 5", "-p", "-w", "-r", "-u 4", "-t 3", "-t 3 -r"]

with tempfile.TemporaryDirectory() as scratch:
    for stem, options in product(("golf", "vote", "hypothyroid"), OPTIONS):
        report = run_peer(ROOT / "sample_data" / stem, options.split(), Path(scratch)).report
        # Without the title and the time, which change from run to run.
        body = re.search(r"(?s)\nRead \d+ cases.*?\n(.*)\n\nTime:", report)[1]
        name = "_".join([stem, *options.split()])
        (ROOT / "tests" / "c50_reports" / f"{name}.txt").write_text(body)
