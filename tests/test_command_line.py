"""What scripts and cron rely on."""

import itertools
import os
import pty
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import write
from support.synthetic import write_application

PROGRAM = [sys.executable, "-m", "c45py"]


def start(arguments, **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings
    return subprocess.Popen([*PROGRAM, *arguments.split()], **settings)


def leftovers():
    return [path.name for path in Path().iterdir() if path.name.startswith(".")]


def test_a_plain_run_is_silent_on_stderr(samples):
    process = start("-f hypothyroid -b 10")
    out, err = process.communicate()
    assert (process.returncode, err) == (0, "")
    assert "boost\t" in out
    assert Path("hypothyroid.tree").read_text().startswith('id="c45py ')


def test_output_and_model_paths(c45py, samples):
    Path("kept").write_text("earlier")
    Path("kept").chmod(0o600)
    Path("link").symlink_to("kept")
    assert c45py("train -f golf -o report --model link") == (0, "", "")
    assert "Decision tree" in Path("report").read_text()
    assert Path("link").is_symlink()
    assert (Path("kept").stat().st_mode & 0o777, Path("kept").read_text()[:3]) == (0o600, "id=")
    assert not Path("golf.tree").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("-f missing", 1, "cannot read missing.names"),
        ("-f golf.data", 1, "-f golf"),
        ("-f golf -u", 1, "there is no golf.test"),
        ("-f golf --model nowhere/model", 1, "its folder does not exist"),
        ("-f golf -o .", 1, "it is a folder"),
        ("-f golf -o golf.data", 2, "would overwrite the input file"),
        ("-f golf -o golf.tree", 2, "another output"),
        ("-f golf -c 101", 2, "not in the range"),
        ("-f golf -m nan", 2, "not a number"),
        ("-f golf -u 0", 2, "not in the range"),
        ("-f golf -b 5 -t 6", 2, "different numbers of trials"),
        ("-f golf -b 10 -t 3", 2, "different numbers of trials"),
        ("-f golf -X 3 --model m", 2, "saves nothing"),
        ("-f golf --learner c4.5 -s", 2, "-s does not apply to c4.5"),
        ("-f golf -q", 2, "No such option"),
        ("-b", 2, "Missing option"),
    ],
)
def test_refusals(c45py, samples, arguments, status, message):
    result = c45py(arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_every_pair_of_options_works_or_is_refused(c45py):
    write_application(Path("t"), 3, cases=120, unknown=0.1, weights=True, costs=True)
    write(test=Path("t.data").read_text())
    options = ["-r", "-u 3", "-u", "-w", "-b 3", "-p", "-e", "-s", "-g", "-m 5", "-S 70", "-X 3"]
    options += ["--repeats 2", "--json", "--learner c4.5", "-c 0"]
    for pair in itertools.combinations(options, 2):
        result = c45py("-f t -I 1", *pair)
        assert result.status == 0 or (result.status == 2 and "Error: " in result.err), pair


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_failed_report_leaves_the_earlier_model(samples):
    write("golf", tree="earlier")
    with open("/dev/full", "w") as full:
        process = start("-f golf", stdout=full)
        err = process.communicate()[1]
    assert process.returncode == 1
    assert err == "c45py: error: cannot write to standard output: No space left on device\n"
    assert (Path("golf.tree").read_text(), leftovers()) == ("earlier", [])


def test_a_model_that_does_not_fit_leaves_the_earlier_one(samples):
    write("vote", tree="earlier")
    limit = (resource.RLIMIT_FSIZE, (200, 200))
    process = start("-f vote -b", preexec_fn=lambda: resource.setrlimit(*limit))
    out, err = process.communicate()
    assert (process.returncode, out) == (1, "")
    assert err.startswith("c45py: error: cannot write vote.tree")
    assert (Path("vote.tree").read_text(), leftovers()) == ("earlier", [])


def test_a_closed_pipe_is_quiet_and_keeps_the_model(samples):
    with start("-f golf") as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141
    assert Path("golf.tree").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_run_that_shows_progress_on_a_terminal(number):
    write_application(Path("t"), 4, cases=30_000)
    write(tree="earlier")
    screen, terminal = pty.openpty()
    process = start(
        "-f t -X 100 --repeats 1000",
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    while b"Folds of 1000 repeats" not in shown:
        shown += os.read(screen, 4096)
        assert b"Traceback" not in shown or process.kill()
    process.send_signal(number)
    assert process.communicate()[0] == ""
    os.close(screen)
    assert process.returncode == -number
    assert (Path("t.tree").read_text(), leftovers()) == ("earlier", [])


def test_help_does_not_import_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "c45py", "-h"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--filestem" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "compare -f golf -m 2 -m 20",
        "-f golf -f vote",
        "-f golf -b -b 3",
        "-f golf --learner c4.5 --learner c5.0",
        "-f golf -o a -o b",
        "predict -f golf --day-first --month-first",
    ],
)
def test_an_option_with_one_value_cannot_be_given_two(c45py, samples, arguments):
    result = c45py(arguments)
    assert result.status == 2
    assert "it takes one value" in result.err or "choose one of" in result.err


def test_an_option_may_repeat_its_value(c45py, samples):
    assert c45py("-f golf -r -r -m 2 -m 2.0 -b -b 10").body == c45py("-f golf -r -b").body
