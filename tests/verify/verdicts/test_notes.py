"""Short notes in many styles: each mistake is found on its line, and sound notes raise no alarm."""

import re
import tomllib
from pathlib import Path

import pytest
from bayesproof.verify import check_text

SLIP = re.compile("«(.*?)¦(.*?)»")
TWINS, TRAPS = (
    tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("twins.toml", "traps.toml")
)


def refuted_lines(claims):
    return {claim.line for claim in claims if claim.verdict == "refuted"}


@pytest.mark.parametrize("name", TWINS)
def test_a_line_holds_and_its_slip_is_refuted(name):
    note = TWINS[name]
    line = note[: note.index("«")].count("\n") + 1
    right, wrong = (check_text(SLIP.sub(choice, note)).claims for choice in (r"\1", r"\2"))
    assert any(claim.verdict.holds for claim in right if claim.line == line)
    assert (refuted_lines(right), refuted_lines(wrong)) == (set(), {line})


@pytest.mark.parametrize("name", TRAPS)
def test_a_sound_note_raises_no_alarm(name):
    assert refuted_lines(check_text(TRAPS[name]).claims) == set()
