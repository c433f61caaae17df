"""Kills, rival runs and full or read-only disks leave no damaged file and no false success."""

import ctypes
import errno
import fcntl
import itertools
import os
import resource
import signal
import struct
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from conftest import saved, write
from processes import finish, folder_contents, launch, run

from c45py.io import application, atomic

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")

WRITERS = [
    "-f golf -o report",
    "predict -f golf golf.data --model kept -o report",
    "import table.csv --target y -f new --test 30 --force",
    "select -f golf --write new --force -o report",
]
APPLICATION = ["new.names", "new.data", "new.test"]

# Stands in for the commands, since they all write this way and it starts many times sooner.
WRITE = """
import c45py.cli.main, c45py.cli.outputs
def invoke(arguments):
    files = {path: arguments[0].encode() for path in arguments[1:]}
    c45py.cli.outputs.write_outputs(files, arguments[0], "report", application=len(files) > 1)
c45py.cli.main._invoke = invoke
"""
SIGNAL_AT_STEP = """
import itertools, os, sys
steps = itertools.count()
def count_step(event, details):
    if event in ("open", "os.link", "os.rename", "os.remove") and next(steps) == {step}:
        os.kill(os.getpid(), {number})
sys.addaudithook(count_step)
"""


@pytest.fixture
def earlier(c45py, samples):
    """A folder in which every writer has files to replace."""
    for path in [*Path().glob("hypothyroid.*"), *Path().glob("vote.*")]:
        path.unlink()
    c45py("-f golf --model kept")
    write("table", csv="x,y\n" + "1,a\n2,b\n" * 50)
    write("golf", test=Path("golf.data").read_text())
    for name in ["golf.tree", "report", *APPLICATION]:
        Path(name).write_text("earlier")
    return folder_contents()


def visible(contents):
    return {name: content for name, content in contents.items() if not name.startswith(".")}


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("names", [["t.tree"], APPLICATION], ids=["model", "application"])
def test_a_signal_at_every_step_of_writing(names, number):
    old, new = (dict.fromkeys([*names, "report"], text) for text in (b"old", b"new"))
    for step in itertools.count():
        for name in folder_contents():
            os.remove(name)
        for name in old:
            Path(name).write_text("old")
        result = run(
            f"new {' '.join(names)}",
            prelude=WRITE + "import fcntl" + SIGNAL_AT_STEP.format(step=step, number=number),
            prepare=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        left = folder_contents()
        if result.status == 0:
            break
        assert (result.status, result.err) == (-number, "")
        if number != signal.SIGKILL:
            assert left in (old, new)
        elif names[0] in left or len(names) == 1:
            assert {left[name] for name in names} in ({b"old"}, {b"new"})
        assert set(left.values()) <= {b"old", b"new"}
    assert (left, step > 5) == (new, True)


@pytest.mark.parametrize(
    "mishap",
    [
        "class Finalized:\n  def __del__(self): stop()\n Finalized()\n time.sleep(60)",
        "try: stop()\n except BaseException: raise ImportError",
        "try: stop()\n except BaseException: pass",
    ],
    ids=["dropped", "converted", "swallowed"],
)
def test_a_signal_is_never_lost(mishap):
    prelude = (
        "import signal, time, c45py.cli.main\n"
        "def stop(): signal.raise_signal(signal.SIGTERM)\n"
        f"def invoke(arguments):\n {mishap}\n"
        "c45py.cli.main._invoke = invoke"
    )
    assert run("", prelude=prelude) == (-signal.SIGTERM, "", "")


def test_a_kill_in_the_middle_of_scoring_leaves_nothing(earlier):
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no nameless files")
    process = launch("predict -f golf - --model kept -o report", stdin=subprocess.PIPE)
    process.stdin.write(Path("golf.data").read_text() * 40_000)  # returns once it is being read
    process.kill()
    assert finish(process).status == -signal.SIGKILL
    assert folder_contents() == earlier


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("arguments", WRITERS)
def test_a_failure_of_any_rename_undoes_the_others(
    c45py, earlier, monkeypatch, arguments, has_links
):
    def fail(*paths, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def replace_or_fail(*paths, replace=os.replace):
        (fail if next(renames) == failing else replace)(*paths)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    if not has_links:
        monkeypatch.setattr(os, "link", fail)
        monkeypatch.delattr(os, "O_TMPFILE")
    del earlier["new.data"]  # so that there is also a file to be taken away again
    os.remove("new.data")
    for failing in itertools.count():  # noqa: B007
        renames = itertools.count()
        if (result := c45py(arguments)).status == 0:
            break
        assert (result.status, folder_contents()) == (1, earlier)
        assert "No space left" in result.err
    assert failing > 0
    assert folder_contents() == visible(folder_contents()) != earlier


@pytest.mark.parametrize("arguments", WRITERS)
def test_no_room_for_a_file(earlier, arguments):
    result = run(arguments, limits={resource.RLIMIT_FSIZE: 250})
    assert (result.status, folder_contents()) == (1, earlier)
    assert result.err.endswith(": File too large\n")


@pytest.mark.parametrize("arguments", [*WRITERS, "rank -f golf", "compare -f golf", "-h"])
def test_no_room_for_the_report(earlier, arguments):
    with open("/dev/full", "w") as full:
        result = run(arguments.removesuffix(" -o report"), stdout=full)
    assert (result.status, folder_contents()) == (1, earlier)
    assert result.err.endswith(": No space left on device\n")


@pytest.mark.parametrize("option", ["", "-o /dev/stdout", "-o /dev/fd/3"])
def test_a_closed_descriptor_is_not_mistaken_for_the_model(earlier, option):
    result = run(f"-f golf {option}", prepare=lambda: os.close(1))
    assert (result.status, folder_contents()) == (1, earlier)
    assert result.err.startswith("c45py: error: cannot write ")


def test_a_closed_pipe_keeps_the_whole_application(earlier):
    reading, writing = os.pipe()
    os.close(reading)
    result = run(WRITERS[2], stdout=writing)
    os.close(writing)
    assert (result.status, result.err) == (141, "")
    assert b"earlier" not in {Path(name).read_bytes() for name in APPLICATION}


@pytest.mark.parametrize("arguments", WRITERS)
def test_a_read_only_folder(earlier, arguments):
    def obey_permissions():
        drop_capability, override_permissions = 24, 1
        ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)

    Path().chmod(0o555)
    try:
        if subprocess.run(["test", "-w", "."], preexec_fn=obey_permissions).returncode == 0:
            pytest.skip("this user can write anywhere")
        result = run(arguments, prepare=obey_permissions)
    finally:
        Path().chmod(0o755)
    assert (result.status, result.out, folder_contents()) == (1, "", earlier)
    assert "permission denied" in result.err


def test_rival_runs_leave_the_model_of_one(c45py, samples):
    choices, models = ["-b 3", "-s", "-m 20"], set()
    for options in choices:
        c45py("-f vote", options)
        models.add(saved("vote.tree"))
    rivals = [launch(f"-f vote {options}") for options in choices]
    while any(rival.poll() is None for rival in rivals):
        assert c45py("predict -f vote vote.data").status == 0
    assert [finish(rival).status for rival in rivals] == [0, 0, 0]
    assert saved("vote.tree") in models
    assert folder_contents() == visible(folder_contents())


def test_rival_runs_leave_the_application_of_one():
    dawdle = (
        "import sys, time\nsys.addaudithook(lambda e, _: e == 'os.rename' and time.sleep(0.03))"
    )
    orders = [APPLICATION, [APPLICATION[0], *APPLICATION[:0:-1]]] * 2
    rivals = [launch(f"{n} {' '.join(o)}", prelude=WRITE + dawdle) for n, o in enumerate(orders)]
    assert [finish(rival).status for rival in rivals] == [0] * 4
    assert folder_contents().keys() == {*APPLICATION, "report"}
    assert len(set(folder_contents().values())) == 1


def test_a_lock_that_the_calling_script_holds_only_delays(c45py, earlier, monkeypatch):
    monkeypatch.setattr(atomic, "LOCK_PATIENCE", 0.05)
    folder = os.open(".", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    status = c45py(WRITERS[2]).status
    os.close(folder)
    assert status == 0


def test_an_application_replaced_while_it_is_read_is_refused(c45py, samples, monkeypatch):
    def replace_then_parse(*arguments, parse=application.parse_names):
        os.utime("golf.names", (0, 0))
        return parse(*arguments)

    monkeypatch.setattr(application, "parse_names", replace_then_parse)
    result = c45py("-f golf")
    assert (result.status, Path("golf.tree").exists()) == (1, False)
    assert "golf.names changed while" in result.err


def test_a_page_never_takes_the_model_away(c45py, samples, monkeypatch):
    def replace(source, target, replace=os.replace):
        replace(source, target)
        present.append(Path("vote.tree").exists())

    c45py("-f vote")
    present = []
    monkeypatch.setattr(os, "replace", replace)
    assert c45py("-f vote --html vote.html").status == 0
    assert present == [True, True]


def acl(user):
    """That of `setfacl -m u:USER:r` on a file of mode 600, as Linux stores it."""
    entries = [(0x01, 6, -1), (0x02, 4, user), (0x04, 0, -1), (0x10, 4, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def test_a_replaced_file_keeps_its_owner_group_and_mode(c45py, earlier):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown("golf.tree", 1234, 5678)
    os.chmod("golf.tree", 0o640)
    assert c45py("-f golf").status == 0
    status = os.stat("golf.tree")
    assert (status.st_uid, status.st_gid, status.st_mode & 0o7777) == (1234, 5678, 0o640)
    assert Path("golf.tree").read_bytes() != earlier["golf.tree"]


def test_a_group_that_cannot_be_kept_passes_its_access_to_no_other(c45py, earlier, monkeypatch):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown("golf.tree", -1, 5678)
    os.chmod("golf.tree", 0o664)
    monkeypatch.setattr(os, "fchown", Mock(side_effect=PermissionError))
    assert c45py("-f golf").status == 0
    assert os.stat("golf.tree").st_mode & 0o777 == 0o644


def test_a_replaced_file_keeps_its_acl_and_gains_none_from_its_folder(c45py, earlier):
    try:
        os.setxattr("golf.tree", atomic.ACL, acl(1234))
        os.setxattr(".", "system.posix_acl_default", acl(4321))
    except OSError:
        pytest.skip("this file system has no ACLs")
    assert c45py("-f golf -o report").status == 0
    assert os.getxattr("golf.tree", atomic.ACL) == acl(1234)
    assert atomic.ACL not in os.listxattr("report")


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_descriptor_is_written_where_the_shell_left_it(earlier, path, mode):
    Path("link").symlink_to("/dev/stdout")
    with open("log", mode) as log:
        print("before", file=log, flush=True)
        assert run(f"rank -f golf -o {path}", stdout=log).status == 0
        print("after", file=log)
    assert Path("log").read_text() == f"before\n{run('rank -f golf').out}after\n"


def test_a_file_given_as_standard_input_is_not_overwritten(c45py, samples):
    assert c45py("-f golf").status == 0
    Path("feed").write_text(cases := Path("golf.data").read_text())
    with open("feed") as feed:
        process = launch("predict -f golf - -o feed", stdin=feed)
        assert "would overwrite" in process.communicate()[1]
    assert Path("feed").read_text() == cases
