"""One checker over some pages, in this process: `python benchmarks/checkers.py NAME PATH`.

It prints claims as `bayesproof check --format json` does. The peers read no documents, so
bayesproof's reader hands them the two sides of each `=`. They say only whether they can show the
sides equal, which is "confirmed" or "unchecked" here.
"""

import json
import logging
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bayesproof.verify.documents import Document, Formula, Reader
from bayesproof.verify.formulas.statements import read

PATIENCE = 5
"""Seconds for one link, which is Math-Verify's own default."""

Verdicts = Iterator[tuple[int, str]]


def bayesproof(document: Document) -> Verdicts:
    from bayesproof.verify import check_document

    return ((claim.line, claim.verdict) for claim in check_document(document).claims)


def math_verify(left: str, right: str) -> bool:
    from math_verify import parse, verify

    return verify(parse(f"${left}$"), parse(f"${right}$"))


def plain_sympy(left: str, right: str) -> bool:
    from sympy import simplify
    from sympy.parsing.latex import parse_latex

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE)
    try:
        sides: list[Any] = [parse_latex(side, backend="lark") for side in (left, right)]
        return simplify((sides[0] - sides[1]).doit()) == 0
    except Exception:  # It has no one error for what it cannot read.
        return False
    finally:
        signal.alarm(0)


def by_sides(equal: Callable[[str, str], bool]) -> Callable[[Document], Verdicts]:
    def check(document: Document) -> Verdicts:
        for formula in (item for item in document.items if isinstance(item, Formula)):
            for statement in read(formula.tokens)[0]:
                signs = statement.signs
                texts = [source(formula, side.tokens) for side in statement.sides]
                for sign, left, right in zip(signs, texts, texts[1:], strict=False):
                    if sign.text == "=":
                        verdict = "confirmed" if equal(left, right) else "unchecked"
                        yield document.locate(sign.start).line, verdict

    return check


def source(formula: Formula, side: tuple[Any, ...]) -> str:
    """A side as its author wrote it, with macros expanded and without alignment marks."""
    if not side:
        return ""
    start, end = min(token.start for token in side), max(token.end for token in side)
    texts = [token.text for token in formula.tokens if start <= token.start < end]
    if "\\begin" not in texts:
        texts = [text for text in texts if text not in ("&", "\\\\")]
    return "".join(texts)


CHECKERS = {
    "bayesproof": bayesproof,
    "math-verify": by_sides(math_verify),
    "sympy": by_sides(plain_sympy),
}


def main(name: str, path: str) -> None:
    logging.disable()
    reader, place = Reader(), Path(path)
    claims = [
        {"path": str(page), "line": line, "verdict": verdict}
        for page in (sorted(place.iterdir()) if place.is_dir() else [place])
        for line, verdict in CHECKERS[name](reader.read(page).document)
    ]
    json.dump({"claims": claims}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
