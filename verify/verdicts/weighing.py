"""Decides whether a link that fails is a mistake, or may rest on something that was not read.

Authors substitute what they defined on another page, take special cases in words, and write
equations to be solved. A failure is a refutation only where none of that can explain it.
"""

from collections import Counter
from dataclasses import replace

from mpmath import mp, mpf

from ...derive.families import find
from ..context import cues
from ..context.declarations import is_density
from ..context.facts import Definition, Fact, Law, families, plain, variable_name
from ..context.shapes import slot
from ..evaluation.failures import Unsupported
from ..evaluation.instances import Key, name_of
from ..evaluation.matrices import Matrix
from ..formulas import notation as n
from ..formulas.tree import Node, walk
from .links import Comparison, Kind, Link
from .survey import Survey
from .trial import Evaluated, Outcome, Trial

MISSING_FACT = "its sides have different symbols, so it may use a fact that is not stated here"
_ELEMENTARY = {"num", "sym", "add", "neg", "mul", "div", "pow", "fn", "either", "abs"}


def _group(key: Key) -> str:
    """One name for a sample's members, and one for a random variable and its value."""
    if isinstance(key, str):
        return key
    if key[0] in ("#", "()"):
        return f"{key[0]}{key[1]}"
    labels = [str(part) for part in key[1:] if isinstance(part, str) or part == 0]
    return "_".join([plain(name_of(key)), *labels]) + ":" * (len(key) - len(labels) > 2)


def _draws(outcome: Outcome) -> list[set[str]]:
    """The groups of leaves that the left side drew, and those of the right."""
    return [{_group(key) for key in side.trace.leaves} for side in (outcome.left, outcome.right)]


def _matters(
    trial: Trial, node: Node, survey: Survey, outcome: Outcome, side: Evaluated, group: str
) -> bool:
    """Whether a side's value changes with a group of its leaves, or they cancel."""
    if group.startswith(("#", "()")):
        return True
    keys = {key for key in side.trace.leaves if _group(key) == group}
    keys |= {(name_of(key), "*") for key in keys if isinstance(side.trace.leaves[key], Matrix)}
    moved = replace(outcome.instance, moved=frozenset(keys))
    try:
        other = trial.side(node, survey.setting.reading, moved, trial.digits)
    except Unsupported:
        return True
    if other.value is None or side.value is None:
        return True
    if all(other.trace.leaves.get(key) == side.trace.leaves.get(key) for key in keys):
        return True
    try:
        change = other.value - side.value
    except Unsupported:
        return True
    return (change.largest() if isinstance(change, Matrix) else abs(change)) > mpf(10) ** -9


def one_sided(
    trial: Trial, comparison: Comparison, survey: Survey
) -> tuple[set[str], set[str], set[str]]:
    """The leaves that only the left depends on, those of the right, and the shared ones."""
    outcome = survey.failed[0]
    left, right = _draws(outcome)
    for own, other in ((left, right), (right, left)):
        own -= {
            g
            for g in own - other
            if "#" + variable_name(g) in other or g[1:] in map(variable_name, other)
        }
    with mp.workdps(trial.digits + 15):
        return (
            {
                g
                for g in left - right
                if _matters(trial, comparison.left, survey, outcome, outcome.left, g)
            },
            {
                g
                for g in right - left
                if _matters(trial, comparison.right, survey, outcome, outcome.right, g)
            },
            left & right,
        )


def _suspect(link: Link, symbol: Node, value: object, general: bool) -> bool:
    """Whether a free symbol looks like a name for something that was defined elsewhere."""
    scope, name = link.scope, symbol.name
    if scope.laws(name) or "random" in scope.traits(symbol):
        return False
    if (
        name.startswith((r"\hat", r"\tilde", r"\bar"))
        or r"\mathrm" in name
        or name.endswith(("*", "'"))
    ):
        return True
    if (len(name) > 1 and name[0] != "\\" and not general) or (name == "e" and symbol.children):
        return True
    if general:
        return False
    if isinstance(value, Matrix):
        return not scope.traits(symbol) and "mathbf" not in name
    running = n.INDEX_NAMES | scope.habits.indices
    labelled = any(index.op == "sym" and index.name not in running for index in symbol.children)
    indexed = (name, len(symbol.children), 0) in scope.habits.indexed
    return labelled and not indexed and not scope.domain(symbol).declared


def obstacle(
    trial: Trial, link: Link, survey: Survey, open_equations: list[Link], mended: bool
) -> str | None:
    """Why this failure is no refutation, or None if it is one. `mended`: an edit mends it."""
    comparison, outcome = link.comparison, survey.failed[0]
    assert comparison is not None
    entry, passage = link.entry, link.entry.passage
    if outcome.doubts:
        return outcome.doubts[0]
    unknown = any(key[0] == "()" for key in outcome.leaves if isinstance(key, tuple))
    calculus = "diff" in link.left.ops | link.right.ops or "unnamed" in outcome.marks
    if unknown and (comparison.kind is Kind.ORDER or not (calculus or entry.strict)):
        return "it uses a function that is not defined"
    if entry.strict or entry.marker:
        return None
    facts, symbols = outcome.facts, outcome.symbols
    general = cues.said(
        "general", passage.lead_in + " ".join(e.statement.lead for e in passage.entries)
    )
    if comparison.kind is Kind.ORDER and not survey.held and len(survey.failed) > 8 and general:
        return None
    if not outcome.leaves and not facts:
        return None
    if "declared" in outcome.left.trace.marks and all(o.left.value == 0 for o in survey.failed):
        if outcome.leaves and not mended:
            return "the declared model gives 0, so it may speak of another"
    if any(_suspect(link, symbol, outcome.leaves[key], general) for key, symbol in symbols.items()):
        return "it uses a symbol that may be defined elsewhere"
    guessed = any(isinstance(fact, Definition) and fact.doubtful for fact in facts)
    if guessed and not (mended or general or "declared" in outcome.marks):
        return "it rests on a definition that was only given in words"
    if _speaks_of_another_family(link, facts):
        return "its sentence speaks of another distribution than the declared one"
    if any(fact.entry.section is not entry.section for fact in facts):
        return "it rests on a declaration in another section"
    if entry.statement.notes[link.place]:
        return "it cites a fact that could not be used"
    names = {
        variable_name(name_of(key) if key[0] != "#" else str(key[1])) for key in outcome.leaves
    }
    for other in open_equations:
        theirs = {variable_name(s.name) for side in (other.left, other.right) for s in side.free}
        if other.entry is not entry and len(theirs & names) >= min(2, len(theirs), len(names)) > 0:
            return "it may rest on an earlier equation that could not be used"
    if "unnamed" in outcome.marks and (reason := _unnamed_obstacle(link, outcome)):
        return reason
    only_left, only_right, shared = one_sided(trial, comparison, survey)
    declared = "declared" in outcome.left.trace.marks and not link.start
    own = (f for f in outcome.left.trace.facts if isinstance(f, Definition) and not f.doubtful)
    authored = any(own) and link.left.op in ("sym", "call")
    if authored and not link.start and (not declared or not any(isinstance(f, Law) for f in facts)):
        if not mended or only_left or only_right or link.left.op == "sym":
            return "it differs from an earlier formula for the same name"
    if link.left.op == "sym" and not link.start and (only_left or only_right or not mended):
        return MISSING_FACT
    if comparison.kind in (Kind.RATIO, Kind.OFFSET):
        only_left = set()
    if len({"unnamed" in side.trace.marks for side in (outcome.left, outcome.right)}) > 1:
        if comparison.kind is not Kind.ORDER or not general:
            return MISSING_FACT
    summed = all(group.startswith("#") for group in only_left | only_right) and mended
    excused = (general and (comparison.kind is Kind.ORDER or (mended and shared))) or (
        summed and shared
    )
    if (only_right or (only_left and not (declared and shared))) and not excused:
        return MISSING_FACT
    named = link.left.op == "call" and bool(families(link.left))
    if not (declared or general or mended or named) and cues.said(
        "supposing", passage.before[-160:]
    ):
        return "it may hold only in a case that the words describe"
    if not (mended or general) and _is_equation(link, outcome, open_equations):
        return "it may be an equation to solve, and not an identity"
    return None


def has_stray_index(link: Link, outcome: Outcome) -> bool:
    """Whether a definition brought in an `i` or `j` that neither it nor the link ranges over."""
    own = link.left.free | link.right.free
    return any(
        symbol.name in ("i", "j") and symbol in fact.value.free - fact.target.free - own
        for fact in outcome.facts
        if isinstance(fact, Definition) and not fact.target.children
        for symbol in outcome.symbols.values()
    )


def has_untied_total(link: Link, outcome: Outcome) -> bool:
    """Whether `n` is used beside sizes `n_i`, without being defined from them."""
    sizes = {
        s.name for s in outcome.symbols.values() if "*" in slot(s) and link.scope.domain(s).integer
    }
    definitions = [fact for fact in outcome.facts if isinstance(fact, Definition)]
    tied = {fact.target.name for fact in definitions if fact.target.name in fact.value.names}
    used = [*outcome.symbols.values(), *(fact.target for fact in definitions)]
    return any(not symbol.children and symbol.name in sizes - tied for symbol in used)


def _speaks_of_another_family(link: Link, facts: list[Fact]) -> bool:
    laws = [fact for fact in facts if isinstance(fact, Law)]
    used = {family.name for law in laws for family in families(law.distribution, declared=True)}
    words = cues.FAMILY_WORD.findall(link.entry.passage.before[-160:].replace("-", ""))
    named = {family.name for word in words for family in find(word)}
    return (
        bool(used and named)
        and not used & named
        and not link.start
        and not link.left.ops & {"int", "sum"}
    )


def _unnamed_obstacle(link: Link, outcome: Outcome) -> str | None:
    scope = link.scope
    densities = [
        part for side in (link.left, link.right) for part in walk(side) if is_density(part)
    ]
    if "ordered" in outcome.marks and link.sign not in n.ORDERS:
        return "it may hold only for continuous variables"
    if "declared" in outcome.marks:
        return "the distribution of one of its variables is not declared"
    if densities and cues.said("flat", scope.prose):
        return "it may rest on a flat prior that is only stated in words"
    if scope.events and cues.said("disjoint", scope.prose):
        return "it may rest on events being disjoint"
    if any(s.children for part in densities for s in part.args[1].free | part.args[2].free):
        return "it may rest on how its indexed variables are related"
    return None


def has_guessed_range(link: Link, outcome: Outcome) -> bool:
    scope = link.scope
    bounded = {symbol.name for condition in scope.conditions for symbol in condition.free}
    return any(
        not (scope.domain(s).declared or scope.domain(s).integer or scope.is_array(s))
        and not (s.name in bounded or scope.laws(s.name))
        for s in outcome.symbols.values()
    )


def has_same_draws(outcome: Outcome) -> bool:
    left, right = _draws(outcome)
    return left == right


def is_beyond_one_edit(link: Link, outcome: Outcome | None) -> bool:
    """Whether the sides rest on draws so different that no telling edit could make them equal.

    A symbol that one side lacks can only go from the other by cancelling, so it is there twice.
    """
    if outcome is None:
        return not link.place
    traces = outcome.left.trace, outcome.right.trace
    if len({"unnamed" in trace.marks for trace in traces}) > 1:
        return True
    if len({bool(trace.doubts) for trace in traces}) > 1 and not link.place:
        return True
    left, right = _draws(outcome)
    if any(group.startswith("()") for group in left ^ right) or len(left ^ right) > 3:
        return True
    for node, side, alone in (
        (link.left, outcome.left, left - right),
        (link.right, outcome.right, right - left),
    ):
        written = Counter(part.name for part in walk(node) if part.op == "sym")
        for key, symbol in side.trace.symbols.items():
            integer = link.scope.domain(symbol).integer
            if (
                _group(key) in alone
                and written[symbol.name] == 1
                and not integer
                and not side.trace.facts
            ):
                return not (outcome.marks and "#" + variable_name(symbol.name) in left | right)
    return False


def _is_equation(link: Link, outcome: Outcome, open_equations: list[Link]) -> bool:
    """Whether an opening link of plain algebra may be an equation with an unknown in it."""
    entry = link.entry
    if link.start or not (link.left.ops | link.right.ops) <= _ELEMENTARY or not outcome.leaves:
        return False
    others = [e for e in entry.passage.entries if e is not entry and set(e.signs) & n.EQUALITIES]
    worded = any(map(str.isalpha, entry.section.prose))
    return worded and (len(outcome.leaves) < 2 or bool(others or open_equations))
