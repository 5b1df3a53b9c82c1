"""The small edits that might mend a side: what a slip of the pen could have changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from ..documents.model import Token
from ..formulas import notation as n
from ..formulas.cursor import Site
from ..formulas.printer import latex
from ..formulas.statements import Side
from ..formulas.tree import Node, constant

Piece = str | tuple[int, int]
"""New LaTeX, or a run of the side's own tokens."""


@dataclass(frozen=True)
class Edit:
    """Puts `pieces` in place of the tokens `start:end`.

    No fact that the author left unsaid could have the effect of a `telling` edit, such as turning a
    sign. Dropping a term or renaming a symbol is what such a fact would do, so those tell less.
    """

    start: int
    end: int
    pieces: tuple[Piece, ...]
    telling: bool = True


def _span(site: Site) -> tuple[int, int]:
    return site.start, site.end


def _at(site: Site, *pieces: Piece, telling: bool = True) -> Edit:
    return Edit(site.start, site.end, pieces, telling)


def _inner(site: Site) -> tuple[int, int]:
    return (site.start + 1, site.end - 1) if site.kind == "group" else _span(site)


def _signs(texts: list[str], sites: list[Site]) -> Iterator[Edit]:
    for i, text in enumerate(texts):
        if text in "+-":
            leading = any(s.kind == "term" and s.start == i for s in sites) and not any(
                s.kind == "term" and s.end == i for s in sites
            )
            yield Edit(i, i + 1, ("-" if text == "+" else "" if leading else "+",))
    for site in sites:
        if site.kind == "term" and texts[site.start] not in "+-":
            yield _at(site, "-", _span(site))


def _numbers(texts: list[str], sites: list[Site]) -> Iterator[Edit]:
    for site in sites:
        value = constant(site.node)
        if site.kind in ("number", "digit") and value is not None and site.node.args[1] is None:
            for other in dict.fromkeys((value / 2, value + 1, value - 1, value * 2)):
                alone = any(
                    s.kind == "term" and s.end == site.end and s.start == site.start - 1
                    for s in sites
                )
                if other.denominator == 1 and other >= alone:
                    braces = site.kind == "digit" and other > 9
                    yield _at(site, f"{{{other}}}" if braces else str(other), telling=bool(other))


def _is_limit(texts: list[str], sites: list[Site], caret: int) -> bool:
    """Whether a superscript is the upper limit of a sum, a product or an integral."""
    start = next(
        (s.start - 1 for s in sites if s.end == caret and texts[s.start - 1] == "_"), caret
    )
    return texts[start - 1] in (r"\sum", r"\prod", r"\int")


def _transposes(texts: list[str], caret: int) -> list[tuple[int, int]]:
    """The span of a transpose mark, and those of the later ones on the same symbol."""
    width = 4 if texts[caret + 1 : caret + 2] == ["{"] else 2
    if texts[caret + width // 2 : caret + width // 2 + 1] not in (['"T'], ["T"], [r"\top"]):
        return []
    start = max(0, caret - 6)
    start = max((i for i in range(start, caret) if texts[i + 1] == "_"), default=caret - 1)
    marked = texts[start : caret + width]
    places = (
        i + caret - start for i in range(start, len(texts)) if texts[i : i + len(marked)] == marked
    )
    return [(place, place + width) for place in places]


def _swaps(texts: list[str], sites: list[Site]) -> Iterator[Edit]:
    arguments = {site.start: site for site in sites if site.kind in ("group", "digit")}
    for i, text in enumerate(texts):
        top = arguments.get(i + 1)
        if text == r"\frac" and top and (bottom := arguments.get(top.end)):
            yield Edit(top.start, bottom.end, (_span(bottom), _span(top)))
            if constant(top.node) == 1:
                yield Edit(i, bottom.end, ("",), telling=constant(bottom.node) is not None)
                yield Edit(i, bottom.end, (_inner(bottom),))
        if text == r"\sqrt" and top:
            yield Edit(
                i, top.end, ("(", _inner(top), ")") if top.node.op == "add" else (_inner(top),)
            )
        if text == "^" and top and not _is_limit(texts, sites, i):
            yield Edit(i, top.end, ("",), telling=not top.node.free)
        if text == "^" and (places := _transposes(texts, i)):
            yield Edit(i, places[0][1], ("",))
            kept = zip((end for _, end in places), (start for start, _ in places[1:]), strict=False)
            yield Edit(i, places[-1][1], ("", *kept))
        if text == "B" or text == '"B':
            yield Edit(i, i + 1, (r"\mathrm{Beta}",))
        if text in ('"ln', '"log') and texts[i + 1 : i + 2] in (['"ln'], ['"log']):
            yield Edit(i, i + 1, ("",))


def _arguments(texts: list[str], sites: list[Site]) -> Iterator[Edit]:
    members = [site for site in sites if site.kind == "item"]
    for first, second in combinations(members, 2):
        if second.start == first.end + 1 and texts[first.end] in (",", "|", r"\mid", r"\|"):
            yield Edit(
                first.start, second.end, (_span(second), (first.end, second.start), _span(first))
            )


def _factors(texts: list[str], sites: list[Site]) -> Iterator[Edit]:
    for site in sites:
        if site.kind == "term" and site.node.op != "num":
            body = (site.start + (texts[site.start] in "+-"), site.end)
            for factor in ("2 ", r"\frac{1}{2} "):
                if not texts[body[0]].isdigit():
                    yield Edit(body[0], body[0], (factor,))
        elif site.kind == "factor" and site.node.op != "num":
            if "^" not in texts[site.start : site.end] or texts[site.end - 1] == ")":
                grouped = texts[site.start] == r"\frac"
                yield _at(
                    site,
                    *((r"\left(", _span(site), r"\right)") if grouped else (_span(site),)),
                    "^2",
                )
            if site.node.op == "call":
                yield _at(site, r"\log ", _span(site))
            if site.node.op == "either" and texts[site.start] in ("P", '"Pr', '"P'):
                yield _at(site, "(1 - ", _span(site), ")")
            if site.node.op == "sym" and site.node.name.lstrip("\\")[:1].isupper():
                yield _at(site, _span(site), "^{-1}")
                yield _at(site, _span(site), r"^{\top}")
    for site in sites:
        if site.kind in ("group", "digit", "item") and site.node.free and site.node.size < 12:
            start, end = _inner(site)
            ending = "".join(texts[max(start, end - 2) : end])
            for shift in (" - 1", " + 1"):
                if ending in ("+1", "-1") and ending[0] != shift[1]:
                    yield Edit(end - 2, end, ("",))
                    continue
                pieces = (
                    ("{", _inner(site), shift, "}") if site.kind != "item" else (_span(site), shift)
                )
                yield _at(site, *pieces)


def _symbols(texts: list[str], sites: list[Site], names: list[Node]) -> Iterator[Edit]:
    spelt = [latex(symbol) for symbol in names[:8]]
    for site in sites:
        if site.kind in ("symbol", "digit") and site.node.op == "sym":
            for other in spelt:
                if other != latex(site.node):
                    yield _at(
                        site, other + " " * other[-1].isalpha() * (other[0] == "\\"), telling=False
                    )
        elif site.kind == "name":
            for other in dict.fromkeys(
                s.name for s in names[:8] if s.children and s.name != site.node.name
            ):
                if texts[site.end : site.end + 1] == ["_"]:
                    yield _at(site, other, telling=False)
    for other in spelt:
        yield Edit(len(texts) - 1, len(texts), ((len(texts) - 1, len(texts)), " + " + other), False)
    uses = [s for s in sites if s.kind == "symbol"][:12]
    for first, second in combinations(uses, 2):
        if first.node is not second.node and first.end <= second.start:
            between = (first.end, second.start)
            yield Edit(first.start, second.end, (_span(second), between, _span(first)), False)
    for site in sites:
        whole = site.start == 0 and site.end == len(texts)
        if site.kind in ("term", "factor") and not whole:
            yield _at(site, "", telling=False)
        if site.kind == "term":
            start = site.start + (texts[site.start] in "+-")
            for other in spelt:
                yield Edit(start, start, (other + " ",), telling=False)
        if site.kind in ("group", "item") and site.node.free:
            for other in ("1", *spelt):
                for sign in (" - ", " + "):
                    braces = ("{", "}") if site.kind == "group" else ("", "")
                    yield _at(site, braces[0], _inner(site), sign + other, braces[1], telling=False)


def candidates(side: Side, names: list[Node], telling: bool) -> Iterator[Edit]:
    """A side's edits, the likeliest slips first. `names` are the symbols that one may bring in."""
    texts = [token.text for token in side.tokens]
    sites = sorted(dict.fromkeys(side.sites), key=lambda site: site.start)
    if telling:
        for kind in (_signs, _arguments, _numbers, _swaps, _factors):
            yield from kind(texts, sites)
    else:
        yield from _symbols(texts, sites, names)


def spelt(side: Side, edit: Edit, lexed: dict[str, list[Token]]) -> list[Token]:
    """The tokens that an edit puts in. `lexed` gives the tokens of new LaTeX."""
    runs = (lexed[p] if isinstance(p, str) else side.tokens[p[0] : p[1]] for p in edit.pieces)
    return [token for run in runs for token in run]


def applied(side: Side, edit: Edit, lexed: dict[str, list[Token]]) -> list[Token]:
    return [*side.tokens[: edit.start], *spelt(side, edit, lexed), *side.tokens[edit.end :]]


def flipped(sign: str) -> list[str]:
    """The signs that may have been meant in place of this one."""
    return [n.OPPOSITES[sign]] if sign in n.ORDERS else [r"\propto"] * (sign == "=")
