from pathlib import Path

import pytest
from bayesproof.cli.check.baseline import Baseline
from bayesproof.derive.errors import InputError

FILE = Path("baseline.json")
MEAN = r"\int_0^1 t f(t) dt = \frac{a}{a+b}"
SQUARE = "(x+y)^2 = x^2 + y^2"


@pytest.fixture
def compare(write):
    def run(before, after):
        for claims in (before, after):
            for found in claims:
                write(found.path)
        Baseline(FILE, {c.path for c in before}).update(before)
        return Baseline(FILE, {c.path for c in before + after}).compare(after)

    return run


def test_moving_and_respacing_change_nothing(compare, claim):
    before = [claim(SQUARE), claim(MEAN, "confirmed")]
    after = [claim(MEAN, "proved", line=9), claim(SQUARE.replace(" ", ""), path="other.md")]
    assert compare(before, after) == ["known", "known"]


def test_a_second_copy_and_an_edit_of_a_known_mistake_are_new(compare, claim):
    after = [claim(SQUARE), claim(SQUARE), claim(SQUARE + " + 1")]
    assert compare([claim(SQUARE)], after) == ["known", "new", "new"]


def test_a_claim_that_held_and_is_refuted_is_new(compare, claim):
    assert compare([claim(MEAN, "proved")], [claim(MEAN)]) == ["new"]


@pytest.mark.parametrize(
    "edited",
    [
        MEAN,
        r"\int_0^1 t f(t) dt = \oddity",
        r"\heartsuit = \frac{a}{a+b}",
        r"\int_0^1 u g(u) du = \frac{a}{a+c}",
    ],
)
def test_a_claim_that_held_and_is_unchecked_has_regressed(compare, claim, edited):
    assert compare([claim(MEAN, "proved")], [claim(edited, "unchecked")]) == ["regressed"]


def test_an_unrelated_unchecked_claim_is_not_blamed_for_a_deletion(compare, claim):
    assert compare([claim(MEAN, "proved")], [claim("H(X) = G(Y)", "unchecked")]) == ["new"]
    assert compare([claim("2 - 2 = 0", "proved")], [claim("H(X) = 0", "unchecked")]) == ["new"]


def test_an_edit_is_traced_to_the_most_similar_entry(compare, claim):
    other = r"\int_0^1 t f(t) dt = \oddity(a, b, c)"
    before = [claim(MEAN, "proved"), claim(other, "unchecked")]
    assert compare(before, [claim(other + "+1", "unchecked")]) == ["known"]


def test_a_renamed_file_keeps_its_entries(write, claim):
    Baseline(FILE, ["old.md"]).update(
        [claim(SQUARE, path="old.md"), claim(MEAN, "proved", "old.md")]
    )
    after = [claim(SQUARE), claim(MEAN + r"\odd", "unchecked")]
    assert Baseline(FILE, ["notes.md"]).compare(after) == ["known", "regressed"]


def test_a_run_on_one_file_neither_uses_nor_drops_the_entries_of_another(write, claim):
    write("a.md")
    Baseline(FILE, ["a.md"]).update([claim(SQUARE, path="a.md")])
    assert Baseline(FILE, ["notes.md"]).compare([claim(SQUARE)]) == ["new"]
    Baseline(FILE, ["notes.md"]).update([])
    assert Baseline(FILE, ["a.md"]).compare([claim(SQUARE, path="a.md")]) == ["known"]


def test_the_file_has_a_line_a_claim_in_an_order_of_its_own(write, claim):
    claims = [claim(SQUARE), claim("θ = 1", "unchecked"), claim("a = 2", "stated")]
    Baseline(FILE, ["notes.md"]).update(claims)
    first = FILE.read_text("utf-8")
    Baseline(FILE, ["notes.md"]).update(claims[::-1])
    assert FILE.read_text("utf-8") == first
    assert len(first.splitlines()) == 4
    assert "θ" in first


@pytest.mark.parametrize(
    "content",
    ["# Notes", "[]", '{"bayesproof-baseline": 2}', '{"bayesproof-baseline": 1, "claims": [{}]}'],
)
def test_another_kind_of_file_is_refused(write, content):
    write(FILE, content)
    with pytest.raises(InputError, match=r"^baseline\.json"):
        Baseline(FILE, [])
