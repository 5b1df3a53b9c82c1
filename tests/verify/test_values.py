"""The value of an expression, and the points at which to take it."""

from fractions import Fraction

import pytest
from bayesproof.derive.errors import InputError
from bayesproof.verify import NoValue, evaluate, sample_points
from mpmath import mp


def test_a_value_has_the_digits_asked_for():
    value = evaluate(r"\int_0^1 \frac{4}{1 + t^2} \,dt", {}, digits=50)
    with mp.workdps(60):
        assert abs(value - mp.pi) < 1e-49


def test_symbols_go_by_their_plain_names():
    at = {"theta": Fraction(1, 4), "alpha_0": 2, "n": 3, "x_1": 1, "x_2": 10, "x_3": 100}
    assert evaluate(r"\theta \alpha_0 + \sum_{i=1}^n x_i", at) == 111.5


def test_assumptions_supply_definitions_and_laws():
    assume = [r"Y \sim \mathrm{Poisson}(m)", "s := 2 m"]
    assert float(evaluate("E[Y^2] + s", {"m": 3}, assume=assume)) == pytest.approx(18)


@pytest.mark.parametrize("formula", [r"\ln(u)", r"\sqrt{u}", r"\frac{1}{u + 1}", r"\Gamma(u)"])
def test_there_is_no_value_outside_the_domain(formula):
    with pytest.raises(NoValue):
        evaluate(formula, {"u": -1})


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("u + v", "needs a value for v"),
        ("u = 1", "not one expression"),
        ("", "not one expression"),
        (r"\mystery{u}", "cannot read"),
    ],
)
def test_bad_input_names_its_cause(formula, message):
    with pytest.raises(InputError, match=message):
        evaluate(formula, {"u": 1})


def test_points_meet_every_assumption_and_are_repeatable():
    assume = ["0 < p < 1", r"n \in \mathbb{N}", r"k \in \mathbb{N}_0", r"k \le n"]
    points = sample_points("p^k + n", assume)
    assert len({tuple(point.values()) for point in points}) > 10
    assert all(0 < at["p"] < 1 and 0 <= at["k"] <= at["n"] for at in points)
    assert all(mp.isint(at["k"]) and mp.isint(at["n"]) for at in points)
    assert points == sample_points("p^k + n", assume)


def test_closed_ends_are_among_the_edges():
    with_edges, without = (
        {float(at["p"]) for at in sample_points("p + 1", [r"0 \le p \le 1"], edges=edges)}
        for edges in (True, False)
    )
    assert {0, 1} <= with_edges
    assert without < with_edges


def test_a_real_symbol_takes_both_signs():
    values = [at["z"] for at in sample_points("z + 1", [r"z \in \mathbb{R}"], edges=False)]
    assert min(values) < 0 < max(values)


def test_a_sample_has_as_many_members_as_its_size():
    points = sample_points([r"\sum_{i=1}^n x_i", "c"], [r"x_i \in \mathbb{N}_0"])
    assert points
    for at in points:
        assert set(at) == {"c", "n", *(f"x_{i + 1}" for i in range(int(at["n"])))}
