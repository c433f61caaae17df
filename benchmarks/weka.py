"""Runs Debian's Weka as a peer."""

import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np

from c45py.data.schema import FIRST_VALUE
from c45py.io.application import TestFile, read_application
from c45py.workers import Workers

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def write_arff(stem: Path, scratch: Path) -> Path:
    """STEM.data with plain names, the class last, and N/A as a value where it occurs."""
    with Workers() as workers:
        data = read_application(str(stem), workers, print, test_file=TestFile.IGNORED).data
    view, header, columns = data.view(), ["@relation r"], []
    for number, attribute in enumerate(data.schema.attributes):
        if attribute.is_discarded or number == data.schema.target:
            continue
        column = data.columns[number]
        if attribute.is_numeric:
            header.append(f"@attribute a{number} numeric")
            words = ["?", "?", *map(repr, column.values.tolist())]
        else:
            words = ["?", "na", *(f"v{code}" for code in range(len(attribute.values)))]
            declared = words[FIRST_VALUE - column.has_not_applicable :]
            header.append(f"@attribute a{number} {{{','.join(declared)}}}")
        columns.append(np.array(words, object)[view.codes(number)])
    classes = [f"c{label}" for label in range(len(data.schema.classes))]
    header += [f"@attribute class {{{','.join(classes)}}}", "@data"]
    columns.append(np.array(classes, object)[data.labels])
    path = scratch / f"{stem.name}.arff"
    path.write_text("\n".join([*header, *map(",".join, zip(*columns, strict=True))]) + "\n")
    return path


def run_weka(*arguments: object) -> tuple[str, float]:
    """What a Weka class prints, and the seconds that its whole process takes."""
    started = time.perf_counter()
    command = ["java", "-cp", JAR, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, time.perf_counter() - started


def j48_errors(arff: Path) -> int:
    output, _ = run_weka("weka.classifiers.trees.J48", "-t", arff, "-no-cv")
    return int(re.search(r"Incorrectly Classified Instances\s+(\d+)", output)[1])
