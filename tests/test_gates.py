"""--require, and the manual's cron job that rests on it."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from conftest import write
from support.reference_data import ROOT


@pytest.fixture
def earlier(c45py, samples):
    """Says whether the model that was there at first still is."""
    c45py("-f hypothyroid")
    content = Path("hypothyroid.tree").read_bytes()
    return lambda: Path("hypothyroid.tree").read_bytes() == content


@pytest.mark.parametrize("command", ["-f hypothyroid -b", "evaluate -f hypothyroid"])
def test_each_unmet_bound_is_named_after_the_report(c45py, earlier, command):
    bounds = "--require auc>=0.9 --require error_rate<0.001 --require brier<=0.001"
    result = c45py(command, bounds, "--json --html page.html")
    assert (result.status, earlier()) == (3, True)
    assert re.findall(r"error: (\S+) is not met", result.err) == [
        "error_rate<0.001",
        "brier<=0.001",
    ]
    report = json.loads(result.out)
    checks = report.get("models", [report])[0]["requirements"]
    assert [check["met"] for check in checks] == [True, False, False]
    assert Path("page.html").read_text().count('class="failed"') == 2


def test_a_model_is_saved_only_if_it_passes(c45py, earlier):
    result = c45py("-f hypothyroid -m 9999 --require auc>0.5 --model new")
    assert (result.status, Path("new").exists()) == (3, False)
    assert "new was not saved" in result.err
    result = c45py("-f hypothyroid -b --require auc>0.9 --require recall>=0.8")
    assert (result.status, result.err, earlier()) == (0, "", False)


@pytest.mark.parametrize(("relation", "status"), [(">=", 0), ("<=", 0), (">", 3), ("<", 3)])
def test_a_value_on_the_bound(c45py, relation, status):
    write(names="a, b.\nx: continuous.\n", data="1,a\n" * 9, test="1,a\n" * 9 + "1,b\n")
    write(costs="a, b: 0.3\n")
    assert c45py(f"-f t --require cost{relation}0.03").status == status


@pytest.mark.parametrize("options", ["", "-S 50 -I 1", "-X 3 -I 1", "--repeats 2"])
def test_only_held_out_cases_are_judged(c45py, options):
    """The classes are noise, which naive Bayes learns by heart from the cases' names."""
    names, labels = [f"v{n}" for n in range(400)], np.random.default_rng(0).choice(["a", "b"], 400)
    rows = [f"{name},{label}\n" for name, label in zip(names, labels, strict=True)]
    write(
        names=f"a, b.\nx: {','.join(names)}.\n", data="".join(rows[:300]), test="".join(rows[300:])
    )
    assert c45py("-f t --learner naive-bayes --json").json["training"]["error_rate"] == 0
    assert c45py("-f t --learner naive-bayes --require error_rate<0.3", options).status == 3
    assert c45py("-f t --learner naive-bayes --require error_rate<0.7", options).status == 0


def test_without_held_out_cases_nothing_is_learnt(c45py, samples, monkeypatch):
    c45py("-f golf")
    monkeypatch.delattr("c45py.evaluate.experiment.train_and_test")
    for command, message in [
        ("-f golf", "there is no golf.test"),
        ("evaluate -f golf golf.data", "golf.tree was built from golf.data"),
        ("-f golf -S 99.9", "use a smaller -S"),
    ]:
        result = c45py(command, "--require auc>0")
        assert (result.status, result.out) == (1, ""), command
        assert message in result.err


@pytest.mark.parametrize("bound", ["auc>=0", "auc<=1", "cost<=9"])
def test_an_undefined_measure_does_not_pass(c45py, bound):
    write(names="a, b.\nx: continuous.\n", data="1,a\n2,b\n" * 9, test="1,a\n" * 3)
    result = c45py("-f t --require", bound)
    assert (result.status, Path("t.tree").exists()) == (3, False)
    assert "is undefined" in result.err


def test_a_bound_follows_the_positive_class(c45py, earlier):
    command = "evaluate -f hypothyroid --require recall>=0.99"
    assert "the recall for 'hypothyroid' is 0.9" in c45py(command).err
    assert c45py(command, "--positive negative").status == 0


@pytest.mark.parametrize(
    ("bound", "message"),
    [
        ("acu>=0.8", "there is no measure 'acu'"),
        ("auc", "with the quotes"),
        ("auc=0.8", "one of >= <= > <"),
        ("auc>=nan", "and a number"),
        ("auc>=80", "for 80%, write 0.8"),
        ("error_rate<5%", "for 5%, write 0.05"),
        ("cost<-1", "runs from 0 up"),
        ("auc>1", "no classifier can have auc>1"),
    ],
)
@pytest.mark.parametrize("command", ["", "evaluate"])
def test_a_bad_bound_is_a_usage_error(c45py, command, bound, message):
    result = c45py(command, "-f nowhere --require", bound)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def write_customers(path, seed, signal=1.0, is_blank=False, plans=("monthly", "yearly")):
    rng, count = np.random.default_rng(seed), 2000
    tenure, plan = rng.integers(1, 60, count), rng.integers(len(plans), size=count)
    risk = 0.08 + signal * np.where((tenure < 15) & (plan == 0), 0.75, -0.06)
    churned = np.where(rng.random(count) < risk, "yes", "no")
    rows = enumerate(zip(tenure, plan, churned, strict=True))
    lines = (f"k{seed}-{n},{'' if is_blank else t},{plans[p]},{c}\n" for n, (t, p, c) in rows)
    Path(path).write_text("customer,tenure,plan,churned\n" + "".join(lines))


def printed_script(heading, **programs):
    """Puts the manual's script here, with c45py and other commands. Gives a function to run it."""
    manual = (ROOT / "docs" / "cron.md").read_text()
    script = re.search(rf"## {heading}\n+```sh\n(.*?)```", manual, re.DOTALL)[1]
    for name, words in {"c45py": [sys.executable, "-m", "c45py"], **programs}.items():
        Path(name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        Path(name).chmod(0o755)
    Path("script.sh").write_text(script)
    command = ["sh", Path("script.sh").resolve()]
    environment = os.environ | {"PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    return partial(subprocess.run, command, env=environment, capture_output=True, text=True)


def test_from_a_table_to_a_list_and_the_same_probabilities_in_postgres(postgres):
    write_customers("history.csv", 0)
    write_customers("today.csv", 1)
    postgres.load_csv("today.csv", "today")
    done = printed_script(
        "Go from a table to a list and a query", psql=["env", "-i", *postgres.client]
    )()
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    calls, scores = (
        list(csv.DictReader(Path(f"{name}.csv").read_text().splitlines()))
        for name in ("calls", "scores")
    )
    in_database = {row["customer"]: float(row["p(yes)"]) for row in scores}
    listed = [float(row["p(yes)"]) for row in calls]
    assert len(in_database) == 2000
    assert listed == pytest.approx([in_database[row["customer"]] for row in calls], abs=1e-6)
    assert listed == pytest.approx(sorted(in_database.values(), reverse=True)[:200], abs=1e-6)
    assert "tenure is at most 14: raises p(yes)" in calls[0].values()


def test_the_cron_job_as_printed():
    run = printed_script("Rebuild and score every night")

    def night():
        done = run(cwd="/")
        kept = (Path(name).read_text() for name in ("churn.model", "calls.csv"))
        return done.returncode, done.stdout + done.stderr, *kept

    write_customers("history.csv", 0)
    write_customers("today.csv", 1)
    status, mail, model, calls = night()
    assert (status, mail, len(calls.splitlines())) == (0, "", 201)

    # This history gives a lone leaf, with few errors, and other .names.
    write_customers("history.csv", 2, signal=0, plans=("basic", "plus", "family"))
    write_customers("today.csv", 3)
    status, mail, same_model, new_calls = night()
    assert (status, same_model) == (0, model)
    assert "auc>=0.75 is not met" in mail
    assert new_calls != calls

    write_customers("history.csv", 4)
    write_customers("today.csv", 5, is_blank=True)
    status, mail, new_model, same_calls = night()
    assert (status, same_calls) == (1, new_calls)
    assert "'tenure' is unknown in 100%" in mail
    assert new_model != model


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_a_rare_class_is_judged_though_the_test_file_has_more_of_it(c45py, command):
    cases = "0,ok\n" * 20 + "0,fraud\n" * 21
    write(names="ok, fraud.\nx: continuous.\n", data="0,ok\n" * 190 + "0,fraud\n" * 10, test=cases)
    assert c45py("-f t").status == 0
    result = c45py(command, "-f t --require recall>=0.9")
    assert (result.status, "recall for 'fraud'" in result.err) == (3, True)
