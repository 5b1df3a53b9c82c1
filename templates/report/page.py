"""The report of a check, as one HTML page that needs no network."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...verify.records import Claim, Curves, Notice, Verdict
from ..mathml import STYLE, to_mathml
from ..plots import Plot, Series, to_svg
from .claims import MEANINGS, conditions, corrected_part, split


class Row(NamedTuple):
    """A claim, with a remark such as how it compares with a baseline."""

    claim: Claim
    fails: bool = False
    remark: str = ""


class _Coverage(NamedTuple):
    """`share` is the part that was decided, of the claims that assert something."""

    counts: Counter[Verdict]
    share: float | None


def render_report(
    files: Mapping[str, Sequence[Row]],
    errors: Sequence[Notice] = (),
    warnings: Sequence[Notice] = (),
) -> str:
    """Everything taken from a document is escaped, and the page's policy admits only its script."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        math=to_mathml, plot=_plot, split=split, conditions=conditions, corrected=corrected_part
    )
    script = environment.get_template("filter.js.j2").render()
    rows = [row for found in files.values() for row in found]
    total = _coverage(rows)
    failing = {row.claim.verdict for row in rows if row.fails}
    return environment.get_template("page.html.j2").render(
        files=files,
        coverage={path: _coverage(found) for path, found in files.items()},
        total=total,
        meanings=MEANINGS,
        shown=failing or set(Verdict) - {Verdict.STATED},
        errors=errors,
        warnings=warnings,
        math_style=STYLE,
        script=Markup(script),
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _coverage(rows: Sequence[Row]) -> _Coverage:
    counts = Counter(row.claim.verdict for row in rows)
    asserted = len(rows) - counts[Verdict.STATED]
    return _Coverage(counts, 1 - counts[Verdict.UNCHECKED] / asserted if asserted else None)


def _plot(curves: Curves) -> Markup:
    kind = "marks" if all(float(x).is_integer() for x in curves.x) else "line"
    sides = (
        Series("left side", curves.x, curves.left, 0, kind),
        Series("right side", curves.x, curves.right, 1, kind),
    )
    variable = f"${curves.variable}$"
    return to_svg(Plot(sides, x_label=variable, description=f"Both sides as {variable} varies"))
