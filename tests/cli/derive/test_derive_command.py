import json
from dataclasses import replace

import pytest
from bayesproof.cli.main import main
from bayesproof.verify import check_text
from bayesproof.verify.derivation import checked
from bayesproof.verify.records import Verdict
from scipy import stats

COIN = ["theta ~ Beta(2, 3)", "k ~ Binomial(10, theta)", "--topics", "mean"]
COUNTS = ["r ~ Gamma(2, rate=1)", "x[i] ~ Poisson(r)", "--topics", "mean"]


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(["derive", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return printed.err if status == 2 else printed.out

    return run


def test_json_holds_the_posterior_the_evidence_and_the_steps(run):
    answer = json.loads(run(*COIN, "--data", "k=7", "--format", "json", "--level", "0.8"))
    theta = answer["posterior"]["theta"]
    assert (theta["family"], theta["parameters"]) == ("Beta", ["9", "6"])
    assert (theta["mean"]["exact"], theta["mean"]["value"]) == ("3/5", "0.6" + "0" * 29)
    assert float(answer["evidence"]["value"]) == pytest.approx(stats.betabinom.pmf(7, 10, 2, 3))
    (ends,) = theta["intervals"][0]["pieces"]
    assert list(map(float, ends)) == pytest.approx(stats.beta(9, 6).interval(0.8))
    assert {step["verdict"] for step in answer["steps"]} <= {"proved", "confirmed"}


def test_symbols_leave_values_null(run):
    answer = json.loads(run("p ~ Beta(a, b)", "--topics", "mode", "--format", "json"))
    mode = answer["posterior"]["p"]["mode"]
    assert (mode["value"], mode["conditions"]) == (None, ["a > 1", "b > 1"])


def test_options_add_their_quantities(run):
    options = ["--above", "0.5", "--expect", "theta^2", "--versus", "theta ~ Beta(1, 1)"]
    printed = run(*COIN, "--data", "k=7", "--brief", *options)
    factor = stats.betabinom.pmf(7, 10, 2, 3) * 11
    for number in (stats.beta(9, 6).sf(0.5), stats.beta(9, 6).moment(2), factor):
        assert f"{number:.6g}" in printed
    assert "[confirmed]" not in printed


def test_latex_reads_back_without_a_refutation(run):
    claims = check_text(run(*COIN, "--data", "k=7", "--format", "latex"), ".tex").claims
    verdicts = {claim.verdict for claim in claims}
    assert Verdict.CONFIRMED in verdicts and Verdict.REFUTED not in verdicts


@pytest.mark.parametrize(
    "item", ["x=2,0,5", "x = [2， 0， 5]", "{}/a b.csv", "x={}/a b.csv:x", "x={}/bare.csv"]
)
def test_every_way_to_give_data(run, tmp_path, item):
    (tmp_path / "a b.csv").write_text("day,x\nMon,2\nTue,0\nWed,5\n")
    (tmp_path / "bare.csv").write_text("2\n0\n5\n")
    assert "Gamma(9, rate=4)" in run(*COUNTS, "--brief", "--data", item.format(tmp_path))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--data", "x=1,,2"], "--data x, value 2"),
        (["--data", "x=1", "--data", "x=2"], "gives x twice"),
        (["--data", "absent.csv"], "absent.csv: No such file"),
        (["--level", "95"], "between 0 and 1"),
        (["--digits", "99"], "--digits"),
        (["--topics", "postrior"], "did you mean 'posterior'"),
    ],
)
def test_bad_input_gets_one_line(run, options, message):
    (line,) = run(*COUNTS, *options, status=2).splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("verdict", "options", "status"),
    [(Verdict.REFUTED, [], 1), (Verdict.UNCHECKED, [], 0), (Verdict.UNCHECKED, ["--strict"], 1)],
)
def test_a_step_that_fails_is_listed(run, monkeypatch, verdict, options, status):
    honest = checked.check_step
    monkeypatch.setattr(checked, "check_step", lambda *a: replace(honest(*a), verdict=verdict))
    assert f"{verdict.capitalize()}: " in run(*COIN, "--data", "k=7", *options, status=status)
