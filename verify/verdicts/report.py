"""Turns findings into the records that users see: places, texts, counterexamples, corrections."""

from dataclasses import replace
from hashlib import blake2b

from mpmath import mp, mpf

from ..context.facts import Definition, Law
from ..context.outline import Entry
from ..context.shapes import is_capital, slot
from ..documents.model import Document, Token
from ..evaluation.failures import Budget, OverBudget, Unsupported
from ..evaluation.instances import Key, fraction
from ..evaluation.matrices import Identity, Matrix, Value
from ..formulas.lexer import spell
from ..formulas.printer import latex
from ..formulas.statements import Side
from ..formulas.tree import Node, num, sym
from ..records import Claim, Counterexample, Curves, Fix, Verdict
from .findings import Finding
from .judge import WORK
from .links import Kind
from .mending import Mend
from .survey import Surveyor
from .trial import Outcome

_SHOWN_DIGITS = 12
_CURVE_POINTS = 25


def show(value: Value, digits: int = _SHOWN_DIGITS) -> str:
    """A value as a small fraction where it is one, and otherwise in decimals."""
    if value is None:
        return "undefined"
    if isinstance(value, Identity):
        return f"{show(value.scale)} I"
    if isinstance(value, Matrix):
        rows = [", ".join(show(entry, 6) for entry in row) for row in value.rows]
        return f"({', '.join(rows)})" if value.shape[1] == 1 else f"[{'; '.join(rows)}]"
    return str(mp.nstr(mp.convert(value), digits)).removesuffix(".0")


def _fraction(value: Value) -> str:
    if type(value) is mpf and mp.isfinite(value) and 1e-9 < abs(value) < 1e9:
        precise = fraction(value)
        if abs((near := precise.limit_denominator(1000)) - precise) < 1e-11:
            return str(near)
    return show(value)


def _one_line(text: str) -> str:
    return " ".join(text.split())


class Reporter:
    def __init__(self, document: Document, curves: bool) -> None:
        self.document, self.curves = document, curves

    def _source(self, tokens: tuple[Token, ...]) -> str:
        start, end = _extent(self.document.text, tokens)
        return self.document.text[start:end]

    def _expanded(self, entry: Entry, tokens: tuple[Token, ...]) -> str:
        start, end = _extent(self.document.text, tokens)
        raw = [t for t in entry.formula.tokens if start <= t.start and t.end <= end]
        tables = any(token.text.startswith(r"\begin:") for token in tokens)
        kept = [t for t in raw if tables or t.text not in ("&", "\\\\")]
        return _one_line(spell(kept) or self.document.text[start:end])

    def claim(self, entry: Entry, place: int, finding: Finding, surveyor: Surveyor) -> Claim:
        sign = entry.statement.signs[place]
        left, right = entry.statement.sides[place : place + 2]
        line, column, cell = self.document.locate(sign.start)
        before = _one_line(self._source(left.tokens))
        parts = [before, _one_line(self._source((sign,))), _one_line(self._source(right.tokens))]
        if left.tokens and left.tokens[-1].end > sign.start >= left.tokens[-1].start:
            parts = [_one_line(self._source((*left.tokens, *right.tokens)))]
            before = ""
        claim = Claim(
            self.document.path,
            line,
            column,
            " ".join(filter(None, parts)),
            finding.verdict,
            finding.reason,
            cell=cell,
            sign=len(before) + bool(before),
            latex=f" {sign.text} ".join(self._expanded(entry, s.tokens) for s in (left, right)),
            fingerprint=_fingerprint(left, sign, right),
            chain=entry.index,
        )
        if finding.witness is None and finding.verdict is not Verdict.REFUTED:
            return claim
        claim = replace(
            claim, assumptions=tuple(dict.fromkeys(_assumptions(finding) + finding.unstated))
        )
        if finding.verdict.holds:
            assert finding.survey is not None
            digits = min((o.digits for o in finding.survey.held), default=None)
            return replace(claim, digits=digits, unstated=tuple(finding.unstated))
        return self._refutation(claim, finding, surveyor)

    def _refutation(self, claim: Claim, finding: Finding, surveyor: Surveyor) -> Claim:
        outcome = finding.witness
        claim = replace(claim, reason=finding.reason or _reason(finding))
        if outcome is not None:
            values = [side.value for side in (outcome.left, outcome.right)]
            if all(type(value) is mpf for value in values):
                floor = max(map(abs, values)) * mpf(10) ** -(outcome.digits + 8)
                values = [mp.chop(value, floor) if outcome.is_costly else value for value in values]
            digits = _SHOWN_DIGITS
            while show(values[0], digits) == show(values[1], digits) and digits < outcome.digits:
                digits += 6
            curves = _curves(finding, surveyor) if self.curves else None
            example = Counterexample(
                _point(outcome), show(values[0], digits), show(values[1], digits), curves
            )
            claim = replace(claim, counterexample=example, digits=outcome.digits or None)
        if not finding.mends:
            return claim
        suggestion, fix = self._correction(finding.mends[0])
        unique = (
            len(finding.mends) == 1 or finding.mends[1].side != finding.mends[0].side == "right"
        )
        return replace(
            claim,
            suggestion=suggestion,
            corrects=finding.mends[0].side,
            fix=fix if unique else None,
        )

    def _correction(self, mend: Mend) -> tuple[str, Fix | None]:
        link, edit, text = mend.link, mend.edit, self.document.text
        if edit is None:
            sign = link.entry.statement.signs[link.place]
            spaced = mend.text + " " * text[sign.end : sign.end + 1].isalpha()
            return mend.text, Fix(sign.start, sign.end, spaced)
        tokens = link.entry.statement.sides[
            link.start if mend.side == "left" else link.place + 1
        ].tokens
        cuts = [
            edit.start,
            edit.end,
            *(i for p in edit.pieces if not isinstance(p, str) for i in p),
        ]
        if any(0 < i < len(tokens) and tokens[i - 1].end > tokens[i].start for i in cuts):
            return latex(getattr(link, mend.side)), None
        first, last = _extent(text, tokens)
        if edit.start < edit.end:
            start, end = _extent(text, tokens[edit.start : edit.end])
        else:
            start = end = tokens[edit.start].start
        new = ""
        for piece in edit.pieces:
            piece = piece if isinstance(piece, str) else self._source(tokens[piece[0] : piece[1]])
            new += " " * (piece[:1].isalpha() and (new or text[:start])[-1:].isalpha()) + piece
        if edit.end < len(tokens) or new.endswith(" "):
            new = new.rstrip() + " " * (
                new.rstrip()[-1:].isalpha() and text[end : end + 1].isalpha()
            )
        return _one_line(text[first:start] + new + text[end:last]), Fix(start, end, new)


def _extent(text: str, tokens: tuple[Token, ...]) -> tuple[int, int]:
    """The source that tokens come from, with the closing braces that dropped commands leave."""
    if not tokens:
        return 0, 0
    start, end = min(t.start for t in tokens), max(t.end for t in tokens)
    piece = text[start:end].replace(r"\{", "").replace(r"\}", "")
    for _ in range(piece.count("{") - piece.count("}")):
        end += text[end : end + 1] == "}"
    return start, end


def _fingerprint(left: Side, sign: Token, right: Side) -> str:
    sides = [repr(s.node) if s.node else [t.text for t in s.tokens] for s in (left, right)]
    return blake2b(repr((sides, sign.text)).encode(), digest_size=8).hexdigest()


def _name(key: Key, symbol: Node) -> str:
    if isinstance(key, str) or len(key) != len(symbol.args):
        return latex(symbol)
    pairs = zip(key[1:], symbol.children, strict=True)
    return latex(sym(symbol.name, *(num(k) if isinstance(k, int) else index for k, index in pairs)))


def _point(outcome: Outcome) -> dict[str, str]:
    symbols = outcome.left.trace.symbols | outcome.right.trace.symbols
    point = {_name(key, symbol): _fraction(outcome.leaves[key]) for key, symbol in symbols.items()}
    for side in outcome.others[:1]:
        for key, symbol in side.trace.symbols.items():
            if (
                side.trace.leaves[key] != outcome.leaves.get(key)
                and type(side.trace.leaves[key]) is mpf
            ):
                point[_name(key, symbol)] += f" against {_fraction(side.trace.leaves[key])}"
    return dict(sorted(point.items()))


def _reason(finding: Finding) -> str:
    outcome, link = finding.witness, finding.link
    assert link is not None and link.comparison is not None
    if outcome is None:
        return "the sizes of its vectors and matrices do not fit"
    kind, left = link.comparison.kind, link.comparison.left
    if outcome.left.value is None or outcome.right.value is None:
        return "one side has no value where the other has"
    if left.op in ("argmax", "argmin"):
        what = "maximum" if left.op == "argmax" else "minimum"
        return f"the {what} on the left is at {_fraction(outcome.left.value)}"
    if kind in (Kind.RATIO, Kind.OFFSET):
        assert finding.survey is not None
        names = ", ".join(map(latex, finding.survey.setting.variables))
        what = "ratio" if kind is Kind.RATIO else "difference"
        return f"the {what} of the sides changes with {names}"
    reason = {
        Kind.ORDER: "the inequality fails",
        Kind.MOMENTS: "the first four moments differ",
    }.get(kind, "the sides differ")
    return reason + " for a random joint distribution" * ("unnamed" in outcome.marks)


def _assumptions(finding: Finding) -> list[str]:
    """The ranges, definitions, distributions and readings that the verdict rests on."""
    outcome, survey, link = finding.witness, finding.survey, finding.link
    if outcome is None or survey is None or link is None:
        return []
    found = []
    for symbol in dict.fromkeys(s for trace in outcome.traces for s in trace.symbols.values()):
        domain, name = link.scope.domain(symbol), latex(symbol)
        member = (
            "*" in slot(symbol)
            or (symbol.name, len(symbol.children), 0) in link.scope.habits.indexed
        )
        valued = is_capital(symbol.name) and not domain.declared and outcome.marks
        name = latex(sym(symbol.name, sym("i"))) if member and len(symbol.children) == 1 else name
        if link.scope.is_array(symbol) or valued:
            continue
        if domain.integer:
            found.append(rf"{name} \in \mathbb{{Z}}")
        elif domain.lower is not None and domain.upper is not None:
            found.append(f"{domain.lower} < {name} < {domain.upper}")
        elif domain.upper is not None:
            found.append(f"{name} < {domain.upper}")
        elif (
            domain.lower is not None or not domain.signed
        ) and finding.verdict is not Verdict.PROVED:
            found.append(f"{name} > {domain.lower or 0}")
    for trace in outcome.traces:
        for fact in trace.facts:
            if isinstance(fact, Law):
                variable = latex(fact.variable).replace(r"\iota", "i") + "^2" * fact.squared
                given = rf" \mid {', '.join(map(latex, fact.given))}" * bool(fact.given)
                found.append(rf"{variable}{given} \sim {latex(fact.distribution)}")
            elif isinstance(fact, Definition) and fact.value.size < 30:
                found.append(f"{latex(fact.target)} = {latex(fact.value)}")
        for ambiguity, options in trace.choices.items():
            if words := options[min(survey.setting.reading.get(ambiguity, 0), len(options) - 1)]:
                found.append(rf"\text{{{words}}}")
    if (equation := survey.setting.equation) is not None:
        found.append(f"{latex(equation.left)} = {latex(equation.right)}")
    return list(dict.fromkeys(found))


def _curves(finding: Finding, surveyor: Surveyor) -> Curves | None:
    """Both sides as one real symbol of the counterexample moves."""
    outcome, link, survey = finding.witness, finding.link, finding.survey
    assert outcome is not None and link is not None and survey is not None and link.comparison
    symbols = outcome.left.trace.symbols | outcome.right.trace.symbols
    keys = [
        k
        for k, s in symbols.items()
        if type(outcome.leaves[k]) is mpf and not link.scope.domain(s).integer
    ]
    if not keys or type(outcome.left.value) is not mpf:
        return None
    key = next((key for key in keys if symbols[key] in link.scope.subject), keys[0])
    domain, centre = link.scope.domain(symbols[key]), float(outcome.leaves[key])
    lower = min(0.0, 2 * centre) if domain.lower is None else float(domain.lower)
    upper = 2 * abs(centre) + 1 if domain.upper is None else float(domain.upper)
    xs = [lower + (upper - lower) * (i + 0.5) / _CURVE_POINTS for i in range(_CURVE_POINTS)]
    trial = surveyor.trial
    trial.budget = Budget(WORK)

    def heights(node: Node) -> tuple[float | None, ...]:
        at = (replace(outcome.instance, solved=((key, mpf(x)),)) for x in xs)
        values = (trial.side(node, survey.setting.reading, instance, 6).value for instance in at)
        return tuple(float(v) if type(v) is mpf and abs(v) < 1e300 else None for v in values)

    try:
        sides = heights(link.comparison.left), heights(link.comparison.right)
    except (OverBudget, Unsupported):
        return None
    return Curves(_name(key, symbols[key]), tuple(xs), *sides)
