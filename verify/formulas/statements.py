"""Splits a formula into statements, and each statement into sides joined by signs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ..documents.model import Token
from . import notation as n
from .cursor import Site, nesting
from .lexer import Lexer, argument
from .parser import parse
from .tree import Node, Unreadable

_BREAK = "\\\\"
_ARROWS = (r"\implies", r"\iff")
_SEPARATORS = (r"\quad", ";", ":", ".", r"\forall", r"\exists", _BREAK, *_ARROWS)


@dataclass(eq=False)
class Side:
    """`node` is None where the side could not be read, and `problem` then names the notation."""

    tokens: tuple[Token, ...]
    node: Node | None = None
    sites: Sequence[Site] = ()
    problem: str = ""


@dataclass(eq=False)
class Statement:
    """A chain `A = B = C`, or one side alone.

    `lead` is what stands before it in the formula: a row break, an arrow or words such as "for".
    `label` is a name before a colon, as in `H_0: ...`. `notes` holds what is stacked on each sign,
    and `variables` the subscript of a `\\propto`.
    """

    sides: list[Side]
    signs: list[Token]
    lead: str = ""
    label: Node | None = None
    notes: list[str] = field(default_factory=list)
    variables: dict[int, Node | None] = field(default_factory=dict)


def read_side(tokens: Sequence[Token], known: dict[object, Node] | None = None) -> Side:
    side = Side(tuple(tokens))
    try:
        side.node, side.sites = parse(tokens, known)
    except Unreadable as refusal:
        side.problem = str(refusal)
    return side


def read(raw: Sequence[Token]) -> tuple[list[Statement], list[str]]:
    """A formula's statements and its equation labels."""
    try:
        lexer = Lexer(raw)
    except RecursionError:
        lexer = Lexer([token for token in raw if token.text in n.SIGNS])
    statements: list[Statement] = []
    for lead, clause in _clauses(_join_rows(lexer.out)):
        for number, tokens in enumerate(_by_commas(_unwrapped(clause))):
            statement = _chain(tokens)
            statement.lead = "," if number else lead
            statement.notes = [lexer.notes.get(sign.start, "") for sign in statement.signs]
            if lead.startswith(":") and statements and not statements[-1].signs:
                named = statements.pop()
                statement.label, statement.lead = named.sides[0].node, named.lead
            statements.append(statement)
    return statements, lexer.labels


def _depths(tokens: Sequence[Token]) -> list[int]:
    """Each token's depth in brackets. Brackets that do not balance are not counted."""
    depths, depth = [], 0
    balanced = sum(nesting(token.text) for token in tokens) == 0
    for token in tokens:
        step = nesting(token.text)
        if not balanced and token.text not in ("{", "}", r"\end") and "begin:" not in token.text:
            step = 0
        depth = max(0, depth + min(step, 0))
        depths.append(depth + (step != 0))
        depth += max(step, 0)
    return depths


def _split(tokens: Sequence[Token], *marks: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token, depth in zip(tokens, _depths(tokens), strict=True):
        if not depth and token.text in marks:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _sign_places(tokens: Sequence[Token]) -> list[int]:
    """The signs outside brackets, but for those in the condition of `\\theta | X = 7 \\sim ...`."""
    depths = _depths(tokens)
    outer = [(i, token.text) for i, token in enumerate(tokens) if not depths[i]]
    sim = next((i for i, text in outer if text == r"\sim"), 0)
    bars = [i for i, text in outer if text in ("|", r"\mid") and i < sim]
    conditions = range(bars[-1], sim) if len(bars) % 2 else ()
    return [i for i, text in outer if text in n.SIGNS and i not in conditions]


def _join_rows(tokens: Sequence[Token]) -> list[Token]:
    """Drop alignment, and the row breaks that only wrap a chain or a side."""
    joined: list[Token] = []
    open_chain = False
    for row in _split(tokens, _BREAK):
        body = _without_alignment(row)
        if not body:
            continue
        signs = _sign_places(body)
        while joined and joined[-1].text == r"\quad":
            joined.pop()
        if joined and signs[:1] == [0]:
            joined = _without_comment(joined)
        elif joined and not _wraps(joined[-1].text, row, body, bool(signs), open_chain):
            joined.append(Token(_BREAK, body[0].start, body[0].start))
            open_chain = False
        elif joined and joined[-1].text == body[0].text and body[0].text in n.OPERATORS - {"-"}:
            joined.pop()
        joined += body
        open_chain |= bool(signs)
    return joined


def _without_alignment(row: list[Token]) -> list[Token]:
    """Keep `&` and row breaks only in tables; a later column becomes a statement of its own."""
    kept: list[Token] = []
    tables = 0
    has_sign = False
    for i, token in enumerate(row):
        tables += token.text.startswith(r"\begin:") - (token.text == r"\end")
        has_sign |= token.text in n.SIGNS
        if tables or token.text not in ("&", _BREAK):
            if kept or token.text != r"\quad":
                kept.append(token)
        elif token.text == "&" and has_sign and kept and i + 1 < len(row):
            neighbours = {kept[-1].text, row[i + 1].text}
            if not neighbours & (n.SIGNS | n.OPERATORS) and row[i - 1].text != _BREAK:
                kept.append(token._replace(text=r"\quad"))
    return kept


def _without_comment(tokens: list[Token]) -> list[Token]:
    """A chain goes on past the punctuation, or a remark without a relation, that ends its row."""
    signs = _sign_places(tokens)
    start = signs[-1] if signs else 0
    depths = _depths(tokens)
    for i in range(start + 2, len(tokens)):
        text = tokens[i].text
        remark = text == r"\quad" and tokens[i - 1].text not in n.OPERATORS
        if not depths[i] and (remark or text.startswith("~")):
            tokens = tokens[:i]
            break
    while tokens and tokens[-1].text in (",", ".", ";"):
        tokens.pop()
    return tokens


def _wraps(last: str, row: list[Token], body: list[Token], has_sign: bool, chain: bool) -> bool:
    """Whether a row only carries on the side that the row before left off."""
    first = body[0].text
    if last in n.SIGNS or last in n.OPERATORS:
        return True
    if last in (",", ".", ";") or first.startswith("~") or first in _ARROWS:
        return False
    if first in n.OPERATORS:
        return not has_sign or first != "-" or (row[0].text == "&" and chain)
    return not has_sign and chain and row[0].text == "&"


def _clauses(tokens: Sequence[Token]) -> list[tuple[str, list[Token]]]:
    clauses: list[tuple[str, list[Token]]] = [("", [])]
    texts = [token.text for token in tokens] + [""]
    for i, (token, depth) in enumerate(zip(tokens, _depths(tokens), strict=True)):
        lead, clause = clauses[-1]
        if token.text == r"\quad":
            before = clause[-1].text if clause else ""
            after = next(text for text in texts[i:] if text != r"\quad")
            wrapped = after in n.OPERATORS and not (after == "-" and before == ",")
            if depth or before in n.SIGNS or before in n.OPERATORS or after in n.SIGNS or wrapped:
                continue
        decimal = token.text == "." and (
            texts[i + 1].isdigit() or texts[i + 1] in (r"\bar", r"\dot")
        )
        decimal |= token.text == ":" and texts[i - 1].isdigit() and texts[i - 2] != "_"
        if depth or decimal or not (token.text in _SEPARATORS or token.text.startswith("~")):
            clause.append(token)
        elif clause:
            clauses.append((token.text, []))
        else:
            clauses[-1] = (f"{lead} {token.text}".strip(), [])
    return [(lead, clause) for lead, clause in clauses if clause]


def _unwrapped(clause: list[Token]) -> list[Token]:
    """`(t < \\lambda)` after a formula is a statement in brackets."""
    while clause and clause[-1].text == ",":
        clause = clause[:-1]
    whole = len(clause) > 2 and clause[0].text in "({" and 0 not in _depths(clause)
    inner = clause[1:-1]
    depth = 0
    for token in inner if whole else ():
        depth += nesting(token.text)
        whole &= depth >= 0
    return _unwrapped(inner) if whole and _sign_places(inner) and len(clause) < 500 else clause


def _by_commas(clause: list[Token]) -> list[list[Token]]:
    """Commas part `a > 0, b > 0`, but not `a, b > 0` or `i = 1, \\dots, n`."""
    if [clause[i].text for i in _sign_places(clause)] == [r"\sim"] and len(
        _split(clause, ",")[-1]
    ) > 3:
        if any(token.text == r"\sim" for token in _split(clause, ",")[-1]):
            return [clause]
    statements: list[list[Token]] = []
    waiting: list[Token] = []
    parts = [part for part in _split(clause, ",") if part]
    for i, part in enumerate(parts):
        comma = [Token(",", part[0].start, part[0].start)]
        if _sign_places(part):
            statements.append([*waiting, *comma, *part] if waiting else part)
            waiting = []
            continue
        spelt = "".join(token.text for token in part)
        ranged = re.fullmatch(r"[\d.]+|\\dots", spelt) or parts[i - 1][-1].text == r"\dots"
        later = any(_sign_places(other) for other in parts[i + 1 : i + 12])
        if statements and not waiting and (ranged or not later):
            statements[-1] = [*statements[-1], *comma, *part]
        else:
            waiting = [*waiting, *comma, *part] if waiting else part
    return [*statements, waiting] if waiting else statements


def _chain(tokens: list[Token]) -> Statement:
    places = _sign_places(tokens)
    edges = [-1, *places, len(tokens)]
    statement = Statement([], [tokens[i] for i in places])
    for place, (a, b) in enumerate(pairwise(edges)):
        side = tokens[a + 1 : b]
        if place and side and side[0].text == "_" and tokens[a].text == r"\propto":
            names, end = argument(side, 1)
            statement.variables[place - 1], side = read_side(names).node, side[end:]
        statement.sides.append(read_side(side))
    return statement
