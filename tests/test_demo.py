from pathlib import Path

from bayesproof.verify import Verdict, check_text

NOTE = Path(__file__).parent.parent / "examples" / "mistakes.md"
CORRECTIONS = {
    20: ("(a+b-1)", "(a+b+1)"),
    36: (r"\frac{k}{a+b+n}", r"\frac{n}{a+b+n}"),
    44: (r"\frac{11}{16}", r"\frac{10}{14}"),
}


def failures(text):
    claims = check_text(text).claims
    return [(c.line, c.verdict) for c in claims if not c.verdict.holds and c.verdict != "stated"]


def test_the_planted_mistakes_are_refuted_and_nothing_else():
    assert failures(NOTE.read_text("utf-8")) == [(line, Verdict.REFUTED) for line in CORRECTIONS]


def test_the_corrected_note_holds():
    text = NOTE.read_text("utf-8")
    for wrong, right in CORRECTIONS.values():
        text = text.replace(wrong, right)
    assert failures(text) == []
