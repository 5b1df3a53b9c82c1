"""Takes a document's statements in order, and gives each link its verdict."""

from dataclasses import replace

from ..context.declarations import is_density, symbols_of
from ..context.facts import Condition, Definition, Fact, Law, distribution, is_global, trails
from ..context.outline import Entry
from ..context.scope import Context, Scope
from ..evaluation.calculus import integral_depth
from ..evaluation.distributions import CONVENTION
from ..evaluation.failures import Budget, OverBudget, Unsupported
from ..evaluation.network import network_of
from ..evaluation.symbols import DEFINITIONS
from ..evaluation.unnamed import INDEPENDENCE
from ..formulas import notation as n
from ..formulas.tree import constant, listed, sym, walk
from ..records import Verdict
from . import conditions, forms, proof, weighing
from .failure import Failure, why_not
from .findings import Finding, stated, unchecked
from .links import (
    Comparison,
    Kind,
    Link,
    has_differential,
    is_truncated,
    limit_variable,
    variable_sets,
)
from .survey import TOO_MUCH, Search, Survey, Surveyor
from .trial import Setting, Trial

WORK = 32_000
"""The nodes that one link may evaluate at 30 digits: a fifth of a second."""
REDUCED_DIGITS = 12
CASCADE = "it follows from the mistake reported before it"
_ELSEWHERE = "it holds only at values that were given elsewhere"
_EQUATIONS = 2
_EQUATION_WORK = 8_000


def _is_value(fact: Definition, link: Link) -> bool:
    """A number, or a point at which a later statement takes this one's function."""
    later = fact.entry.index > link.entry.index
    return fact.numeric or (
        later and fact.target in link.scope.subject and not fact.target.name.startswith("\\")
    )


def _is_near(value: Definition, entry: Entry) -> bool:
    """Whether a value speaks of this statement. Holding at a stray 0 or 1 rescues nothing."""
    back = entry.passage.paragraph - value.entry.passage.paragraph
    if value.entry.assumed or trails(value.entry, entry):
        return True
    return 0 <= back <= (1 if constant(value.value) in (0, 1) else 3)


class Judge:
    """`equations` are the section's links that are no identities, which later ones may rest on."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.conventions: dict[tuple[Law, str], int] = {}
        self.withdrawn: list[Fact] = []
        self.equations: list[tuple[Link, Verdict]] = []

    def chain(self, entry: Entry) -> tuple[dict[int, Finding], Surveyor]:
        """The findings on a statement's links, by their places."""
        self.equations = [
            e
            for e in self.equations[-20:]
            if e[0].entry.section is entry.section or is_global(e[0].entry)
        ]
        self.scope = Scope(self.context, entry)
        if entry.assumed:
            return self._assume(entry), Surveyor(Trial(self.scope, 0))
        self.surveyor = Surveyor(Trial(self.scope, self.context.options.digits))
        findings: dict[int, Finding] = {}
        for place, sign in enumerate(entry.signs):
            if sign in n.RELATIONS or (sign == r"\to" and limit_variable(entry)):
                findings[place] = finding = self._link(place, findings.get(place - 1))
                refuted = finding.verdict is Verdict.REFUTED
                if refuted or entry.marker == "expect-false":
                    self._withdraw(entry, finding, place)
                if finding.link and sign in n.EQUALITIES and (finding.is_open or refuted):
                    self.equations.append((finding.link, finding.verdict))
        return findings, self.surveyor

    def _assume(self, entry: Entry) -> dict[int, Finding]:
        """An assumed equation that defines nothing is one that later links may rest on."""
        if entry.signs == ["="] and not self.context.facts.of(entry):
            left, right = entry.nodes
            self.equations.append((Link(self.scope, 0, left, right, "=", 0), Verdict.STATED))
        return {}

    def _withdraw(self, entry: Entry, finding: Finding, place: int) -> None:
        blamed = place - (bool(finding.mends) and finding.mends[0].side == "left")
        for fact in self.context.facts.of(entry):
            later = isinstance(fact, Definition) and fact.side > blamed
            if later or isinstance(fact, Law | Condition):
                fact.withdrawn = True
                self.withdrawn = [*self.withdrawn[-20:], *[fact] * (not entry.marker)]

    def _link(self, place: int, previous: Finding | None) -> Finding:
        entry = self.scope.entry
        sides, sign = entry.statement.sides, entry.signs[place]
        left, right = sides[place].node, sides[place + 1].node
        if entry.marker == "ignore":
            return stated("marked with bayesproof: ignore")
        if (finding := forms.by_form(self.scope, place)) is not None:
            return finding
        if left is None or right is None:
            return unchecked(f"cannot read {sides[place].problem or sides[place + 1].problem}")
        if forms.has_comma_in_number(sides[place]) or forms.has_comma_in_number(sides[place + 1]):
            return unchecked("a comma between digits, which may be a decimal comma")
        if is_truncated(left) or is_truncated(right):
            return unchecked("dots or a remainder term leave part of it unsaid")
        link = Link(self.scope, place, left, right, sign, place)
        if has_differential(link) and not self.scope.traits(sym("d")):
            return unchecked("a relation between differentials")
        if link.comparison is None:
            vector = distribution(right) is not None
            known = (
                "the distribution of a vector"
                if vector
                else "it names no distribution that is known"
            )
            return stated(forms.DECLARATION) if symbols_of(left) else unchecked(known)
        try:
            finding = self._within_budget(link, previous)
        except (
            LookupError,
            TypeError,
            AttributeError,
            ValueError,
            ArithmeticError,
            RecursionError,
        ) as fault:
            # One link that meets a fault of ours must not cost the rest of the document.
            return unchecked(f"a fault in bayesproof stopped its check ({type(fault).__name__})")
        except Unsupported as refusal:
            return unchecked(str(refusal))
        finding.link = finding.link or link
        return finding

    def _within_budget(self, link: Link, previous: Finding | None) -> Finding:
        """Decide at full precision or, where that is too much work, at a lower one."""
        trial, wanted = self.surveyor.trial, self.context.options.digits
        nested = max(map(integral_depth, (link.left, link.right))) > 1
        generous = link.entry.strict or len(self.context.outline.entries) < 12
        work = int(WORK * max(1, wanted / 30) ** 2 * (16 if generous else link.effort))
        self.surveyor.patient = generous or nested
        for digits in (wanted, REDUCED_DIGITS)[nested : 1 + (generous or nested)]:
            reduced = digits == REDUCED_DIGITS
            trial.digits = min(digits, wanted)
            trial.budget = Budget(work * (3 if reduced else 1), nests=reduced)
            try:
                return self._decide(link, previous)
            except OverBudget:
                continue
        return unchecked(TOO_MUCH)

    def _decide(self, link: Link, previous: Finding | None) -> Finding:
        comparison, starts = link.comparison, [Setting()]
        assert comparison is not None
        if comparison.kind is Kind.UNEQUAL:
            return self._unequal(link, comparison)
        if comparison.kind in (Kind.RATIO, Kind.OFFSET):
            starts = [Setting(variables=tuple(option)) for option in variable_sets(link)]
        if not starts:
            return unchecked("the variable that it is a function of is not named")
        search = self.surveyor.search(comparison, starts)
        if not search.surveys[-1].holds:
            return self._failing(link, search, starts, previous)
        finding = self._holding(link, search.surveys[-1])
        if finding.reason != _ELSEWHERE:
            return finding
        slip = self._failing(link, Search(search.surveys[:-1], False), starts, previous)
        return slip if slip.mends or slip.reason == CASCADE else finding

    def _failing(
        self, link: Link, search: Search, starts: list[Setting], previous: Finding | None
    ) -> Finding:
        rows = self._under_equations(link, starts[0])
        if not rows and self._shares_symbols_with_assumed_equation(link):
            return unchecked("no instance was found that meets all of its assumptions")
        if rows and rows[-1][0].holds:
            survey, verdict = rows[-1]
            return unchecked(CASCADE) if verdict is Verdict.REFUTED else self._holding(link, survey)
        if previous is not None and previous.verdict is Verdict.REFUTED and previous.link:
            skipping = replace(link, left=previous.link.left, start=previous.link.start).comparison
            if skipping and self.surveyor.search(skipping, starts).surveys[-1].holds:
                return unchecked(CASCADE)
        others = [other for other, verdict in self.equations if verdict is not Verdict.REFUTED]
        finding = Failure(self.surveyor, link, search, [s for s, _ in rows], others).finding()
        if finding.verdict is Verdict.REFUTED and self._inherits_mistake(link, starts):
            return unchecked(CASCADE)
        return finding

    def _inherits_mistake(self, link: Link, starts: list[Setting]) -> bool:
        """Whether the link would hold if the section's refuted formulas were right."""
        facts = [fact for fact in self.withdrawn if fact.entry.section is link.entry.section]
        if not facts or link.entry.strict:
            return False
        for fact in facts:
            fact.withdrawn = False
        try:
            trial = Trial(Scope(self.context, link.entry), REDUCED_DIGITS)
            trial.budget = Budget(WORK)
            assert link.comparison is not None
            survey = Surveyor(trial).search(link.comparison, starts).surveys[-1]
            return survey.holds and bool(set(facts) & set(survey.held[0].facts))
        except OverBudget:
            return False
        finally:
            for fact in facts:
                fact.withdrawn = True

    def _shares_symbols_with_assumed_equation(self, link: Link) -> bool:
        names = {symbol.name for symbol in link.scope.reach}
        return any(
            o.entry.assumed and names & (o.left.names | o.right.names) for o, _ in self.equations
        )

    def _usable_equations(self, link: Link) -> list[tuple[Link, Verdict]]:
        closure = network_of(self.scope).closure
        names = closure(listed(link.left, link.right))
        return [
            (other, verdict)
            for other, verdict in reversed(self.equations)
            if other.comparison is not None
            and not other.comparison.heavy
            and (other.entry.assumed or {other.left, other.right} != {link.left, link.right})
            and (
                other.entry.assumed
                or closure(listed(other.left, other.right)) <= names | link.scope.habits.integers
            )
            and (
                verdict is not Verdict.REFUTED
                or (not link.place and other.entry.passage is link.entry.passage)
            )
        ][:_EQUATIONS]

    def _under_equations(self, link: Link, start: Setting) -> list[tuple[Survey, Verdict]]:
        """Survey the link where each recent equation holds, up to the first that makes it hold."""
        assert link.comparison is not None
        trial, rows = self.surveyor.trial, []
        for other, verdict in self._usable_equations(link):
            for setting in (start, start.taking(DEFINITIONS, 1)):
                trial.met = {}
                given = replace(setting, equation=other.comparison)
                survey = self.surveyor.within(_EQUATION_WORK, link.comparison, given)
                if survey is None:
                    break
                if survey.holds or (survey.failed and verdict is not Verdict.REFUTED):
                    rows.append((survey, verdict))
                if survey.holds:
                    self.equations += [(link, verdict)] * (verdict is Verdict.REFUTED)
                    return rows
                if DEFINITIONS not in trial.met:
                    break
        return rows

    def _unequal(self, link: Link, comparison: Comparison) -> Finding:
        survey = self.surveyor.survey(replace(comparison, kind=Kind.EQUAL), Setting())
        outcome = next(iter(survey.failed or survey.held), None)
        if outcome is None or outcome.doubts:
            return unchecked(outcome.doubts[0] if outcome else why_not(survey))
        if survey.holds and (link.entry.strict or not outcome.facts):
            return Finding(Verdict.REFUTED, "the sides are always equal", link, survey, outcome)
        if survey.failed and ((link.left.free and link.right.free) or not outcome.leaves):
            return Finding(Verdict.CONFIRMED, "the sides differ", link, survey, outcome)
        return stated(forms.CONDITION)

    def _holding(self, link: Link, survey: Survey) -> Finding:
        comparison, setting, outcome = link.comparison, survey.setting, survey.held[0]
        assert comparison is not None
        if not link.entry.asserted and (repeated := forms.repetition(link, outcome.facts)):
            return repeated
        if reason := self._too_special(link, survey):
            return unchecked(reason)
        finding = Finding(Verdict.CONFIRMED, "", link, survey, outcome)
        if comparison.kind is Kind.MOMENTS:
            finding.reason = "the first four moments agree"
        if setting.equation is not None:
            finding.reason, finding.is_open = "it follows from an earlier equation", not link.place
        scalar = not any(map(self.scope.is_array, link.left.free | link.right.free))
        if comparison.kind is Kind.EQUAL and scalar and proof.is_identity(link.left, link.right):
            finding.verdict = Verdict.PROVED
        finding.unstated = conditions.unstated(self.surveyor, comparison, survey)
        return finding

    def _too_special(self, link: Link, survey: Survey) -> str:
        """Why a reading under which the link holds cannot stand for the author's."""
        reading, outcome, entry = survey.setting.reading, survey.held[0], link.entry
        if reading.get(INDEPENDENCE):
            calls = (p for side in (link.left, link.right) for p in walk(side) if p.op == "call")
            conditions = {p.args[2] for p in calls if is_density(p) or p.name in n.MOMENTS}
            if not self.scope.independent:
                return "it holds for independent variables, which the text does not say they are"
            if len(conditions) > 1:
                return "it may rest on conditional independence"
        values = [f for f in outcome.facts if isinstance(f, Definition) and _is_value(f, link)]
        if link.left.free and link.right.free and not all(_is_near(f, entry) for f in values):
            return _ELSEWHERE
        laws = [fact for fact in outcome.facts if isinstance(fact, Law)]
        for ambiguity in (a for t in outcome.traces for a in t.choices if a.startswith(CONVENTION)):
            option = reading.get(ambiguity, 0)
            if any(self.conventions.setdefault((law, ambiguity), option) != option for law in laws):
                return "it holds only under another parametrisation than an earlier claim does"
        if link.sign in n.ORDERS and outcome.leaves:
            guessed = weighing.has_guessed_range(link, outcome)
            if outcome.doubts or (guessed and not (entry.formula.display or entry.strict)):
                return "an inequality whose symbols have no stated range"
        return ""
