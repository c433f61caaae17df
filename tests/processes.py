"""Runs the program as a process of its own, under limits."""

import resource
import subprocess
import sys
from pathlib import Path

from conftest import Result

MEGABYTE = 1 << 20


def launch(arguments, limits=(), prelude="", prepare=lambda: None, **settings):
    """`prelude` is Python to be run first, and `prepare` is called before Python starts."""

    def before_start():
        for kind, most in dict(limits).items():
            resource.setrlimit(kind, (most, most))
        prepare()

    script = f"{prelude}\nfrom c45py.cli.main import run\nrun()"
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings
    command = [sys.executable, "-c", script, *arguments.split()]
    return subprocess.Popen(command, preexec_fn=before_start, **settings)


def finish(process):
    with process:
        try:
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    return Result(process.returncode, out, err)


def run(arguments, **options):
    return finish(launch(arguments, **options))


def folder_contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}
