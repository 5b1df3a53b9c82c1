"""Writes a book whose every claim has a known answer. The numbers differ from page to page."""

import random
from collections.abc import Iterator
from fractions import Fraction
from math import comb, factorial
from pathlib import Path

Truths = dict[tuple[str, int], bool]
"""For a file's name and a line, whether the one link on that line holds."""


def _ratio(value: Fraction) -> str:
    return rf"\frac{{{value.numerator}}}{{{value.denominator}}}"


def _links(draw: random.Random) -> Iterator[tuple[str, str, str]]:
    """A left side, the right side that equals it, and one with a slip."""
    a, b, c = draw.sample(range(2, 30), 3)
    square = f"{a * a}u^2 + {{}}uv + {b * b}v^2"
    yield f"({a}u + {b}v)^2", square.format(2 * a * b), square.format(a * b)
    yield (
        rf"\frac{{{a}}}{{u}} + \frac{{{b}}}{{v}}",
        rf"\frac{{{a}v + {b}u}}{{uv}}",
        rf"\frac{{{a}u + {b}v}}{{uv}}",
    )
    yield rf"\ln(u^{{{a}}} v^{{{b}}})", rf"{a}\ln u + {b}\ln v", rf"{a}\ln u - {b}\ln v"
    yield f"e^{{{a}u}} e^{{-{c}v}}", f"e^{{{a}u - {c}v}}", f"e^{{{a}u + {c}v}}"
    yield (
        rf"\frac{{{a} + {c}}}{{{a} + {b} + {c}}}",
        _ratio(Fraction(a + c, a + b + c)),
        _ratio(Fraction(a + c + 1, a + b + c)),
    )
    yield rf"\binom{{{a + b}}}{{{a}}}", str(comb(a + b, a)), str(comb(a + b - 1, a))
    area = Fraction(factorial(a) * factorial(b), factorial(a + b + 1))
    yield rf"\int_0^1 t^{{{a}}} (1-t)^{{{b}}} \, dt", _ratio(area), _ratio(area * (a + b + 1))
    yield (
        rf"\int_0^\infty t e^{{-{c}ut}} \, dt",
        rf"\frac{{1}}{{{c * c}u^2}}",
        rf"\frac{{1}}{{{c}u^2}}",
    )
    yield (
        rf"\sum_{{k=0}}^\infty \frac{{{c}^k}}{{k!}}",
        f"e^{{{c}}}",
        f"e^{{-{c}}}",
    )
    yield (
        rf"\frac{{d}}{{du}} \left( u^{{{a}}} + {b}u \right)",
        f"{a}u^{{{a - 1}}} + {b}",
        f"{a}u^{{{a}}} + {b}",
    )
    yield (
        rf"\frac{{\Gamma(u + {a + 1})}}{{\Gamma(u + {a})}}",
        f"u + {a}",
        f"u + {a + 1}",
    )
    yield (
        rf"\sum_{{i=1}}^n ({a}x_i + {b})",
        rf"{a}n\bar{{x}} + {b}n",
        rf"{a}n\bar{{x}} + {b}",
    )


def write_book(folder: Path, pages: int) -> Truths:
    """Each page has twelve links, of which one is wrong."""
    folder.mkdir(parents=True)
    truths: Truths = {}
    for number in range(pages):
        name, draw = f"page-{number:04}.md", random.Random(number)
        lines = [f"# Sheet {number}", "", "Throughout, $u > 0$ and $v > 0$.", ""]
        links = list(_links(draw))
        slip = draw.randrange(len(links))
        for index, (left, right, wrong) in enumerate(links):
            formula = f"$$ {left} = {wrong if index == slip else right} $$"
            lines += [f"## Identity {index + 1}", "", "A short calculation shows that", "", formula]
            truths[name, len(lines)] = index != slip
            lines.append("")
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return truths


def join_pages(folder: Path, file: Path, truths: Truths) -> Truths:
    """Put a folder's pages into one long file."""
    texts: list[str] = []
    offsets, lines = {}, 0
    for page in sorted(folder.iterdir()):
        offsets[page.name] = lines
        texts.append(page.read_text(encoding="utf-8") + "\n\n")
        lines += texts[-1].count("\n")
    file.write_text("".join(texts), encoding="utf-8")
    return {(file.name, offsets[name] + line): holds for (name, line), holds in truths.items()}
