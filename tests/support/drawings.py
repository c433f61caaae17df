"""Reads exported drawings through Graphviz."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def drawn_texts(result):
    done = subprocess.run(["dot", "-Tsvg"], input=result.out.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    texts = ElementTree.fromstring(done.stdout).iterfind(".//{*}text")
    return [text.text.strip() for text in texts]
