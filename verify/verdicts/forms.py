"""Tells, from form and wording alone, the links that assert nothing."""

import re

from ..context import cues
from ..context.declarations import is_condition, is_density, symbols_of
from ..context.facts import Definition, Fact, Law, families
from ..context.scope import Scope
from ..evaluation.network import network_of
from ..formulas import notation as n
from ..formulas.cursor import nesting
from ..formulas.statements import Side
from ..formulas.tree import Node
from .findings import Finding, stated, unchecked
from .links import Link

DEFINITION = "a definition"
DECLARATION = "it declares a distribution"
CONDITION = "a condition"


def by_form(scope: Scope, place: int) -> Finding | None:
    entry = scope.entry
    sign = entry.signs[place]
    left, right = (side.node for side in entry.statement.sides[place : place + 2])
    if entry.asserted and not entry.statement.lead:
        return None
    if sign in (":=", "=:") or cues.said("defined", entry.statement.notes[place]):
        return stated(DEFINITION)
    if sign in n.EQUALITIES and not place and left is not None:
        return _opening_equality(scope, left, right)
    if sign in n.ORDERS or sign == r"\ne":
        bare = [side for side in (left, right) if side is not None and symbols_of(side)]
        defined = any(not fact.numeric for side in bare for fact in _earlier(scope, side))
        shared = left is not None and right is not None and left.free & right.free
        if is_condition(entry) or (bare and not defined and not shared):
            return stated(CONDITION)
    if sign == r"\sim" and left is not None and not _is_derived(scope, left, place):
        return stated(DECLARATION)
    return None


def _earlier(scope: Scope, symbol: Node) -> list[Definition]:
    """The definitions that may speak of a symbol, among them one of `x_n` for `x_{n+1}`."""
    return [
        fact
        for fact in scope.definitions(("sym", symbol.name))
        if fact.target is symbol
        or (
            len(fact.target.args) == len(symbol.args)
            and all(
                general is index or general.name in n.INDEX_NAMES or general in index.children
                for general, index in zip(fact.target.children, symbol.children, strict=True)
            )
        )
    ]


def _opening_equality(scope: Scope, left: Node, right: Node | None) -> Finding | None:
    known = _earlier(scope, left) if left.op == "sym" else []
    if any(fact.entry.assumed for fact in known):
        return None
    if right is not None and right.op in ("list", "set", "each") and symbols_of(left):
        return stated("a list of values")
    if left.op != "sym":
        return None
    if right is not None and left in right.free and left is not right and right.size < 12:
        return stated("an update, or an equation to solve")
    if right is not None and (scope.estimator or (right.free and solves(scope))):
        return None
    if not known and (right is None or defines(scope, 0)):
        return stated(DEFINITION)
    return None


def solves(scope: Scope) -> bool:
    """Whether a statement is the next row of an equation being solved, in the same symbols."""
    entry = scope.entry
    place = entry.passage.entries.index(entry)
    previous = entry.passage.entries[place - 1]
    if (
        not place
        or entry.statement.lead not in ("\\\\", r"\implies", r"\iff")
        or previous.signs[:1] != ["="]
    ):
        return False
    ours, theirs = (set().union(*(node.free for node in e.nodes[:2])) for e in (entry, previous))
    return ours == theirs and len(ours) > 1 and previous.nodes[0].op not in ("sym", "call")


def defines(scope: Scope, place: int) -> bool:
    """Whether the link has the form of a definition of its left side."""
    own = scope.facts.of(scope.entry)
    if place:
        left = scope.entry.statement.sides[place].node
        return any(isinstance(f, Definition) and f.target is left and f.side > place for f in own)
    return any(isinstance(f, Law) or (isinstance(f, Definition) and f.side) for f in own)


def _is_derived(scope: Scope, left: Node, place: int) -> bool:
    """Whether the distribution after `\\sim` follows from what was declared before."""
    net = network_of(scope)
    if place or is_density(left):
        return bool(place) or any(net.factors(s.name) for s in left.args[2].free)
    variables = symbols_of(left.args[0] if left.op == "given" else left)
    if any(f.fact.entry.assumed for v in variables for f in net.factors(v.name)):
        return True
    if left.op == "given":
        own = net.closure(left.args[0])
        data = [f for name in net.closure(left.args[1]) - own for f in net.factors(name)]
        return any(factor.parents & own and not net.is_posterior(factor) for factor in data)
    conditional = [f for v in variables for f in net.factors(v.name)[:1] if f.given]
    if any(f.given <= f.parents and all(map(net.factors, f.given)) for f in conditional):
        return conditional[0].fact.entry.section is scope.entry.section
    if variables and (left.op != "sym" or not _earlier(scope, left)):
        return False
    behind = [s for s in net.symbols(left) if s.name != left.name]
    return left.op != "sym" or any(net.factors(s.name) for s in behind)


def repetition(link: Link, facts: list[Fact]) -> Finding | None:
    """What an author only says again is as checked as it was the first time, and no more."""
    sides = {link.left, link.right}
    for fact in facts:
        if fact.entry.assumed:
            continue
        if isinstance(fact, Definition) and not fact.doubtful:
            earlier = [side.node for side in fact.entry.statement.sides]
            if sides in ({fact.target, fact.value}, {earlier[0], earlier[fact.side]}):
                if fact.target.name in n.MOMENTS and fact.target.op == "call":
                    return unchecked("it repeats a result that was not checked")
                return stated("it repeats a definition")
        if (
            isinstance(fact, Law)
            and link.sign == r"\sim"
            and fact.distribution.args[1:] == link.right.args[1:]
            and fact.variable in (link.left, *link.left.children)
        ):
            return stated(DECLARATION)
    return None


def has_comma_in_number(side: Side) -> bool:
    """Whether digits and a comma run together outside any bracket or subscript, as in 0,05."""
    depth, tokens = 0, side.tokens
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        depth += nesting(before.text) * (before.text not in "{}")
        scripted = any(t.text == "_" for t in tokens) and before.start > tokens[0].start
        if (
            token.text == ","
            and before.text.isdigit()
            and after.text.isdigit()
            and not (depth or scripted)
        ):
            return True
    return False


def is_premise(link: Link) -> bool:
    """Whether the words or layout put an equation forward as a condition, or as one to solve."""
    entry = link.entry
    if entry.strict or (link.left.op == "call" and families(link.left)):
        return False
    solving = cues.said("solving", entry.passage.before[-140:])
    to_constant = not link.right.free or not link.left.free
    return is_condition(entry) or (solving and (to_constant or not link.start))


def is_called_wrong(link: Link) -> bool:
    passage = link.entry.passage
    ended = passage.after.strip(" .,") or re.match(r"\s*\.\n\n|\.\s*\.\n\n", passage.right)
    following = "" if ended else passage.right[:160].lstrip(". \n")
    words = [passage.lead_in, passage.after[:120], cues.SENTENCE_END.split(following)[0]]
    if re.search(r"[?？:：]\s*\n\W*(?:\w[.)）])?\s*$", passage.left):
        words.append(cues.SENTENCE_END.split(passage.left[-160:].rsplit("?", 1)[0])[-1])
    listed = passage
    while listed.previous is not None and len(listed.left) < 12 and len(words) < 12:
        listed = listed.previous
        words.append(listed.left[-160:] * (len(listed.left) >= 12))
    return not (link.entry.strict or link.entry.marker) and cues.said("wrong", " ".join(words))


def undecided(link: Link, declared: bool, reason: str) -> Finding:
    """A link that is neither an identity nor refuted. `declared`: a model gave its left side."""
    scope, head = link.scope, link.left
    defining = defines(scope, link.place)
    while defining and head.op in ("fn", "either", "pow"):
        head = head.children[0]
    own = scope.facts.of(link.entry)
    names_right = any(isinstance(f, Definition) and f.target is link.right for f in own)
    names_right &= link.left.op != "sym" or link.right.op == "call"
    kernel = link.sign == r"\propto" and is_density(head) and "call" not in link.right.ops
    if link.entry.asserted or (link.entry.strict and link.right.op != "sym" and head.op != "sym"):
        finding = unchecked(reason)
    elif (
        defining
        and is_density(head)
        and head.name != "f"
        and not link.right.free
        and not scope.all_laws
    ):
        return stated("a given value")
    elif (not declared or head.op == "sym") and (
        (kernel and not link.place) or (defining and _is_name(head))
    ):
        return stated(DECLARATION if link.sign == r"\sim" else DEFINITION)
    elif is_premise(link) or (names_right and not link.place):
        finding = stated("a condition, or an equation to solve")
    else:
        finding = unchecked(reason)
    constraint = not link.place or not link.right.free
    finding.is_open = constraint and link.sign in n.EQUALITIES and not declared
    finding.is_open &= not is_density(head) and not (
        link.left.op == "sym" and "int" in link.right.ops
    )
    return finding


def _is_name(head: Node) -> bool:
    return head.op != "diff" and not (head.op == "call" and head.name in n.MOMENTS)
