"""The only maker of verdicts: takes a document's statements in order and decides each link."""

from dataclasses import dataclass, field, replace

from ..context import cues
from ..context.declarations import is_condition, is_density, symbols_of
from ..context.facts import Condition, Definition, Law, families
from ..context.outline import Entry
from ..context.scope import Context, Scope
from ..evaluation.calculus import integral_depth
from ..evaluation.chance import network_of
from ..evaluation.failures import Budget, OverBudget, Unsupported
from ..evaluation.symbols import DEFINITIONS, VALUES
from ..evaluation.unnamed import INDEPENDENCE
from ..formulas import notation as n
from ..formulas.tree import Node, walk
from ..records import Verdict
from . import conditions, proof, weighing
from .links import Comparison, Kind, Link, is_truncated, limit_variable, variable_sets
from .mending import Mend, Mender
from .survey import Survey, Surveyor
from .trial import Outcome, Setting, Status, Trial

WORK = 160_000
"""The nodes that one link may evaluate at 30 digits: about a second."""
REDUCED_DIGITS = 12
CASCADE = "it follows from the mistake reported before it"
_EQUATIONS = 3
_SUBSTANTIAL = 11


@dataclass
class Finding:
    """A verdict on the link at `place` in an entry, with the evidence behind it."""

    verdict: Verdict
    reason: str = ""
    link: Link | None = None
    survey: Survey | None = None
    witness: Outcome | None = None
    mends: list[Mend] = field(default_factory=list)
    unstated: list[str] = field(default_factory=list)
    is_open: bool = False


def stated(reason: str) -> Finding:
    return Finding(Verdict.STATED, reason)


def unchecked(reason: str) -> Finding:
    return Finding(Verdict.UNCHECKED, reason)


class Judge:
    """`equations` are the section's links that are no identities, which later ones may rest on."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.equations: list[tuple[Link, Verdict]] = []

    def chain(self, entry: Entry) -> tuple[dict[int, Finding], Surveyor]:
        self.equations = [e for e in self.equations[-20:] if e[0].entry.section is entry.section]
        self.scope = Scope(self.context, entry)
        self.surveyor = Surveyor(Trial(self.scope, self.context.options.digits))
        findings: dict[int, Finding] = {}
        for place, sign in enumerate(entry.signs):
            if sign in n.RELATIONS or (sign == r"\to" and limit_variable(entry)):
                findings[place] = finding = self._link(place, findings.get(place - 1))
                if finding.verdict is Verdict.REFUTED or entry.marker == "expect-false":
                    self._withdraw(entry, finding, place)
                if finding.link is not None and finding.link.sign in n.EQUALITIES:
                    if finding.is_open or finding.verdict is Verdict.REFUTED:
                        self.equations.append((finding.link, finding.verdict))
        return findings, self.surveyor

    def _withdraw(self, entry: Entry, finding: Finding, place: int) -> None:
        blamed = place - (bool(finding.mends) and finding.mends[0].side == "left")
        for fact in self.context.facts.of(entry):
            if isinstance(fact, Law | Condition) or (
                isinstance(fact, Definition) and fact.side > blamed
            ):
                fact.withdrawn = True

    def _link(self, place: int, previous: Finding | None) -> Finding:
        entry = self.scope.entry
        sides, sign = entry.statement.sides, entry.signs[place]
        left, right = sides[place].node, sides[place + 1].node
        if entry.marker == "ignore":
            return stated("marked with bayesproof: ignore")
        if (finding := self._by_form(place)) is not None:
            return finding
        if left is None or right is None:
            return unchecked(f"cannot read {sides[place].problem or sides[place + 1].problem}")
        if is_truncated(left) or is_truncated(right):
            return unchecked("dots or a remainder term leave part of it unsaid")
        link = Link(self.scope, place, left, right, sign, place)
        if link.comparison is None:
            return self._as_declaration(link, "it names no distribution that is known")
        finding = self._within_budget(link, previous)
        finding.link = finding.link or link
        return finding

    def _by_form(self, place: int) -> Finding | None:
        """The links that assert nothing, whatever their sides' values."""
        entry = self.scope.entry
        sign = entry.signs[place]
        left, right = (side.node for side in entry.statement.sides[place : place + 2])
        if entry.asserted and not entry.statement.lead:
            return None
        if sign in (":=", "=:") or cues.said("defined", entry.statement.notes[place]):
            return stated("a definition")
        if not place and left is not None and sign in n.EQUALITIES:
            if right is not None and right.op in ("list", "set", "each") and symbols_of(left):
                return stated("a list of values")
            if left.op == "sym" and right is not None and left in right.free and left is not right:
                if right.size < 12:
                    return stated("an update, or an equation to solve")
            known = [f for f in self.scope.definitions(("sym", left.name)) if f.target is left]
            if left.op == "sym" and not known and (right is None or self._defines(place)):
                return stated("a definition")
        if sign in n.ORDERS or sign == r"\ne":
            bare = [side for side in (left, right) if side is not None and symbols_of(side)]
            defined = any(self.scope.definitions(("sym", side.name)) for side in bare)
            if is_condition(entry) or (bare and not defined and not self._is_general(left, right)):
                return stated("a condition")
        if sign == r"\sim" and left is not None and not self._is_derived(left, place):
            return stated("it declares a distribution")
        return None

    def _is_general(self, left: Node | None, right: Node | None) -> bool:
        return left is not None and right is not None and bool(left.free & right.free)

    def _defines(self, place: int) -> bool:
        own = self.context.facts.of(self.scope.entry)
        return not place and any(
            isinstance(f, Definition | Law) and getattr(f, "side", 1) for f in own
        )

    def _is_derived(self, left: Node, place: int) -> bool:
        """Whether the distribution after `\\sim` follows from what was declared before."""
        scope, net = self.scope, network_of(self.scope)
        if place or is_density(left):
            return bool(place) or any(net.factors(s.name) for s in left.args[2].free)
        if left.op == "given":
            name = {s.name.lower() for s in symbols_of(left.args[0])} | left.args[0].names
            data = [f for s in left.args[1].free for f in net.factors(s.name)]
            return any(
                f.parents & net.closure(left.args[0]) and f.variable.name not in name for f in data
            )
        if symbols_of(left) and (left.op != "sym" or not scope.definitions(("sym", left.name))):
            return False
        return left.op != "sym" or any(
            net.factors(s.name) for s in net.symbols(left) if s.name != left.name
        )

    def _as_declaration(self, link: Link, reason: str) -> Finding:
        return stated("it declares a distribution") if symbols_of(link.left) else unchecked(reason)

    def _within_budget(self, link: Link, previous: Finding | None) -> Finding:
        """Decide at full precision or, where that is too much work, at a lower one."""
        trial, wanted = self.surveyor.trial, self.context.options.digits
        nested = max(map(integral_depth, (link.left, link.right))) > 1
        scale = max(1, wanted / 30) ** 2 * (3 if link.entry.asserted else 1)
        for digits in (REDUCED_DIGITS,) if nested else (wanted, REDUCED_DIGITS):
            trial.digits, trial.budget = digits, Budget(int(WORK * scale * (6 if nested else 1)))
            try:
                return self._decide(link, previous)
            except OverBudget:
                continue
        return unchecked("it needs more work than one claim is allowed")

    def _starts(self, link: Link) -> list[Setting]:
        assert link.comparison is not None
        if link.comparison.kind in (Kind.RATIO, Kind.OFFSET):
            return [Setting(variables=tuple(option)) for option in variable_sets(link)]
        return [Setting()]

    def _decide(self, link: Link, previous: Finding | None) -> Finding:
        comparison, starts = link.comparison, self._starts(link)
        assert comparison is not None
        if not starts:
            return unchecked("the variable that it is a function of is not named")
        if comparison.kind is Kind.UNEQUAL:
            return self._unequal(link, comparison)
        surveys, complete = self.surveyor.search(comparison, starts)
        if surveys[-1].holds:
            return self._holding(link, surveys[-1])
        rows = self._under_equations(link, starts[0])
        if rows and rows[-1][0].holds:
            survey, verdict = rows[-1]
            return unchecked(CASCADE) if verdict is Verdict.REFUTED else self._holding(link, survey)
        if (
            previous is not None
            and previous.verdict is Verdict.REFUTED
            and previous.link is not None
        ):
            skipping = replace(link, left=previous.link.left, start=previous.link.start)
            if (
                skipping.comparison
                and self.surveyor.search(skipping.comparison, starts)[0][-1].holds
            ):
                return unchecked(CASCADE)
        return self._failing(link, surveys, [survey for survey, _ in rows], complete)

    def _under_equations(self, link: Link, start: Setting) -> list[tuple[Survey, Verdict]]:
        """Survey the link where each recent equation holds, up to the first that makes it hold."""
        assert link.comparison is not None
        names = set(network_of(self.scope).closure(Node("list", link.left, link.right)))
        rows: list[tuple[Survey, Verdict]] = []
        usable = [
            (other, verdict)
            for other, verdict in reversed(self.equations)
            if other.comparison
            and network_of(self.scope).closure(Node("list", other.left, other.right)) & names
            and not (
                {other.left, other.right} == {link.left, link.right}
                or "int" in other.left.ops | other.right.ops
            )
            and (
                verdict is not Verdict.REFUTED
                or (not link.place and other.entry.passage is link.entry.passage)
            )
        ]
        for other, verdict in usable[:_EQUATIONS]:
            for setting in (start, start.taking(DEFINITIONS, 1)):
                self.surveyor.trial.met = {}
                survey = self.surveyor.survey(
                    link.comparison, replace(setting, equation=other.comparison)
                )
                if survey.holds or (survey.failed and verdict is not Verdict.REFUTED):
                    rows.append((survey, verdict))
                if survey.holds:
                    if verdict is Verdict.REFUTED:
                        self.equations.append((link, verdict))
                    return rows
                if DEFINITIONS not in self.surveyor.trial.met:
                    break
        return rows

    def _unequal(self, link: Link, comparison: Comparison) -> Finding:
        surveys, _ = self.surveyor.search(replace(comparison, kind=Kind.EQUAL), [Setting()])
        first = next((survey for survey in surveys if not survey.setting.choices), surveys[-1])
        if first.holds and not first.held[0].doubts and "declared" not in first.held[0].marks:
            return Finding(
                Verdict.REFUTED, "the sides are always equal", link, first, first.held[0]
            )
        if (
            first.failed
            and not first.failed[0].doubts
            and (link.left.free and link.right.free or not first.failed[0].leaves)
        ):
            return Finding(Verdict.CONFIRMED, "the sides differ", link, first, first.failed[0])
        return stated("a condition") if first.failed else unchecked(self._why_not(first))

    def _holding(self, link: Link, survey: Survey) -> Finding:
        comparison, setting, outcome = link.comparison, survey.setting, survey.held[0]
        assert comparison is not None
        facts = [fact for trace in outcome.traces for fact in trace.facts]
        if not link.entry.asserted and (repeated := self._repeats(link, facts)):
            return repeated
        if setting.reading.get(INDEPENDENCE) and not self._may_be_independent(link):
            return unchecked(
                "it holds for independent variables, which the text does not say they are"
            )
        if setting.reading.get(VALUES) and link.left.free and link.right.free:
            near = all(
                abs(f.entry.passage.paragraph - link.entry.passage.paragraph) < 4 for f in facts
            )
            if not near:
                return unchecked("it holds only at values that were given elsewhere")
        if (
            comparison.kind is Kind.ORDER
            and outcome.leaves
            and (outcome.doubts or not self._is_bounded(link, survey))
        ):
            return unchecked("an inequality whose symbols have no stated range")
        finding = Finding(Verdict.CONFIRMED, "", link, survey, outcome)
        if comparison.kind is Kind.MOMENTS:
            finding.reason = "the first four moments agree"
        if setting.equation is not None:
            finding.reason, finding.is_open = "it follows from an earlier equation", not link.place
        scalar = not any(map(self.scope.is_array, link.left.free | link.right.free))
        if (
            comparison.kind is Kind.EQUAL
            and scalar
            and proof.is_identity(comparison.left, comparison.right)
        ):
            finding.verdict = Verdict.PROVED
        finding.unstated = conditions.unstated(self.surveyor, comparison, survey)
        return finding

    def _repeats(self, link: Link, facts: list) -> Finding | None:
        """What an author only says again is as checked as it was the first time, and no more."""
        sides = {link.left, link.right}
        for fact in facts:
            if isinstance(fact, Definition) and not (fact.entry.assumed or fact.doubtful):
                earlier = [side.node for side in fact.entry.statement.sides]
                if sides == {fact.target, fact.value} or sides == {earlier[0], earlier[fact.side]}:
                    if (
                        link.left.op == "sym"
                        or link.right.op == "sym"
                        or fact.target.name not in n.MOMENTS
                    ):
                        return stated("it repeats a definition")
                    return unchecked("it repeats a result that was not checked")
            if (
                isinstance(fact, Law)
                and link.sign == r"\sim"
                and fact.distribution.args[1:] == link.right.args[1:]
            ):
                if fact.variable in (link.left, *link.left.children):
                    return stated("it declares a distribution")
        return None

    def _may_be_independent(self, link: Link) -> bool:
        conditions = {
            part.args[2] for side in (link.left, link.right) for part in walk(side) if part.op == "call"
            if is_density(part) or part.name in n.MOMENTS
        }  # fmt: skip
        return self.scope.independent and len(conditions) < 2

    def _is_bounded(self, link: Link, survey: Survey) -> bool:
        """An inequality counts if its ranges are declared, or it also holds for negative values."""
        symbols = {s for o in survey.held for trace in o.traces for s in trace.symbols.values()}
        guessed = [
            s for s in symbols if not self.scope.domain(s).declared and not self.scope.is_array(s)
        ]
        return not guessed or link.entry.formula.display or link.entry.asserted

    def _why_not(self, survey: Survey) -> str:
        sides = [side for outcome in survey.excluded for side in (outcome.left, outcome.right)]
        problem = survey.problem or next((side.problem for side in sides if side.problem), "")
        if any("boundary" in outcome.marks for outcome in survey.excluded):
            problem = problem or "the optimum lay on a boundary in every instance tried"
        return problem or "no instance was found on which both sides have a value"

    def _failing(
        self, link: Link, surveys: list[Survey], rows: list[Survey], complete: bool
    ) -> Finding:
        comparison, trial = link.comparison, self.surveyor.trial
        assert comparison is not None
        if weighing.is_called_wrong(link):
            return stated("the text itself calls it wrong")
        exact = [survey for survey in surveys if not survey.setting.generic]
        first = self._likeliest(link, exact)
        premise = weighing.is_premise(link)
        doubt = self._doubt(link, first, exact, complete)
        if doubt is None or (doubt == "" and not premise):
            mender = Mender(self.surveyor, link, self._for_mending(surveys, first, rows))
            mends = mender.find(telling=True) if self._worth_mending(link, first) else []
            sure = bool(mends) and mends[0].telling and self._is_slip(link, mends[0], premise)
            reason = None if sure else doubt if doubt is not None else ""
            if not sure and doubt is None and not premise:
                reason = self._obstacle(link, surveys, first, True)
                if reason is None:
                    mends = mends or mender.find(telling=False)
                    reason = None if mends else self._obstacle(link, surveys, first, False)
                    reason = reason and (None if self._is_bridged(link, first) else reason)
            if reason is None and (not first.failed or self._is_stable(comparison, first)):
                witness = (
                    self._simplest(comparison, first)
                    if first.failed
                    else first.outcomes[0]
                    if first.outcomes
                    else None
                )
                return Finding(Verdict.REFUTED, "", link, first, witness, mends)
            doubt = reason
        return self._undecided(link, first, premise, doubt or self._why_not(first))

    def _likeliest(self, link: Link, exact: list[Survey]) -> Survey:
        """The default reading, or the one that gives every symbol its nearby value."""
        for survey in exact:
            if (
                survey.setting.choices == ((VALUES, 1),)
                and survey.failed
                and not survey.failed[0].leaves
            ):
                facts = [fact for trace in survey.failed[0].traces for fact in trace.facts]
                here = link.entry.passage.paragraph
                numeric = not link.right.free or not link.left.free
                if numeric and all(0 <= here - f.entry.passage.paragraph < 3 for f in facts):
                    return survey
        return (
            next((s for s in exact if s.failed or s.close or s.held), exact[0])
            if exact[0].problem
            else exact[0]
        )

    def _doubt(self, link: Link, first: Survey, exact: list[Survey], complete: bool) -> str | None:
        """What forbids a refutation outright. An empty reason leaves room for an edit to show one."""
        comparison = link.comparison
        assert comparison is not None
        if any(survey.close for survey in exact):
            return "it is near, but not to the digits shown"
        if not first.failed:
            lopsided = first.excluded and all(
                (o.left.value is None) != (o.right.value is None)
                and not (o.left.problem or o.right.problem)
                for o in first.excluded
            )
            return (
                ""
                if (lopsided and not first.held) or "do not fit" in first.problem
                else self._why_not(first)
            )
        outcome = first.failed[0]
        symbols = [s for trace in outcome.traces for s in trace.symbols.values()]
        guessed = any(not self.scope.domain(s).declared for s in symbols)
        if comparison.kind is Kind.ROUGH and (
            outcome.leaves or cues.said("rough", link.entry.passage.before)
        ):
            return "an approximation whose accuracy is not stated"
        if first.held and guessed and not link.entry.asserted:
            return "it holds on only part of a range that had to be guessed"
        if comparison.kind is Kind.ORDER and guessed and first.held:
            return "an inequality whose symbols have no stated range"
        if (
            link.place
            and r"\propto" in link.entry.signs[: link.place]
            or cues.said("loose", link.entry.passage.before[-160:])
        ):
            if comparison.kind is Kind.EQUAL and self._holds_loosely(link):
                return "it holds only up to a constant"
        return None if complete else ""

    def _holds_loosely(self, link: Link) -> bool:
        return any(
            self.surveyor.survey(
                Comparison(kind, link.left, link.right), Setting(variables=tuple(option))
            ).holds
            for kind in (Kind.RATIO, Kind.OFFSET)
            for option in variable_sets(link)[:3]
        )

    def _worth_mending(self, link: Link, first: Survey) -> bool:
        """No small edit turns an unknown quantity, or a fresh name, into a formula."""
        if link.comparison is None or link.comparison.kind is Kind.ORDER:
            return False
        if not first.failed:
            return True
        left, right = (
            set(side.trace.leaves) for side in (first.failed[0].left, first.failed[0].right)
        )
        return not (any(key[0] == "()" for key in left ^ right if isinstance(key, tuple)))

    def _for_mending(
        self, surveys: list[Survey], first: Survey, rows: list[Survey]
    ) -> list[Survey]:
        generic = [survey for survey in surveys if survey.setting.generic][:1]
        bare = [s for s in surveys if s.setting.choices == ((DEFINITIONS, 1),)][:1]
        return [*generic, first, *bare, *rows[:1]]

    def _is_slip(self, link: Link, mend: Mend, premise: bool) -> bool:
        """A near miss shows a slip only in formulas too large to be near each other by chance."""
        size = max(link.left.size, link.right.size)
        if not link.place and link.left.op in ("sym", "call") and self._defines(0):
            redefining = (
                cues.said("defining", link.entry.passage.left[-40:])
                and not link.entry.formula.display
            )
            named = any(p.op == "call" and (families(p) or p.name == "B") for p in walk(link.right))
            return (
                (size >= _SUBSTANTIAL or (named and bool(link.right.free)))
                and not redefining
                and bool(link.right.free)
            )
        return size >= _SUBSTANTIAL or (
            bool(link.place) and not premise and size > 3 and bool(link.right.free)
        )

    def _obstacle(
        self, link: Link, surveys: list[Survey], first: Survey, mended: bool
    ) -> str | None:
        others = [other for other, verdict in self.equations if verdict is not Verdict.REFUTED]
        reason = weighing.obstacle(self.surveyor.trial, link, first, others, mended)
        generic = surveys[0]
        if reason == weighing.MISSING_FACT and generic.setting.generic and generic.failed:
            if (
                "unnamed"
                in generic.failed[0].left.trace.marks & generic.failed[0].right.trace.marks
            ):
                return (
                    weighing.obstacle(self.surveyor.trial, link, generic, others, mended) and reason
                )
        return reason

    def _is_bridged(self, link: Link, first: Survey) -> bool:
        """Whether the chain is right again one side later, so that this side alone is off."""
        sides = link.entry.statement.sides
        after = sides[link.place + 2].node if link.place + 2 < len(sides) else None
        if after is None or link.entry.signs[link.place + 1] != link.sign or first.failed[0].doubts:
            return False
        skipping = replace(link, right=after).comparison
        new = link.right.free - link.left.free - after.free
        return (
            not new and skipping is not None and self.surveyor.survey(skipping, first.setting).holds
        )

    def _is_stable(self, comparison: Comparison, survey: Survey) -> bool:
        trial, outcome = self.surveyor.trial, survey.failed[0]
        trial.budget.left += WORK * (6 if trial.digits == REDUCED_DIGITS else 1)
        costly = any(trace.digits < 10**6 for trace in outcome.traces)
        digits = trial.digits + (trial.digits // 3 if costly else trial.digits)
        return (
            trial.compare(comparison, survey.setting, outcome.instance, digits).status
            is Status.FAILS
        )

    def _simplest(self, comparison: Comparison, survey: Survey) -> Outcome:
        """A counterexample in small whole numbers and simple fractions, where there is one."""
        trial, seeds = self.surveyor.trial, iter(range(1, 400))
        outer, trial.budget = trial.budget, Budget(WORK // 4)
        try:
            for _ in range(
                12 if survey.failed[0].leaves and survey.setting.equation is None else 0
            ):
                instance = self.surveyor.admissible(survey.setting, "simple", seeds)
                outcome = instance and trial.compare(comparison, survey.setting, instance)
                if outcome and outcome.status is Status.FAILS and "boundary" not in outcome.marks:
                    return outcome
        except (OverBudget, Unsupported):
            pass
        finally:
            trial.budget = outer
        return survey.failed[0]

    def _undecided(self, link: Link, first: Survey, premise: bool, reason: str) -> Finding:
        """A link that is not refuted, and no identity: a definition, a condition, or not decided."""
        outcomes = first.outcomes
        declared = any("declared" in o.left.trace.marks for o in outcomes)
        head = link.left
        while head.op in ("fn", "either", "pow") and self._defines(link.place):
            head = head.children[0]
        if link.entry.asserted:
            finding = unchecked(reason)
        elif (
            self._defines(link.place)
            and head.name not in n.MOMENTS
            and head.op != "diff"
            and not declared
        ):
            return stated("a definition")
        elif (
            link.sign == r"\propto"
            and not link.place
            and is_density(head)
            and not declared
            and "call" not in link.right.ops
        ):
            return stated("a definition")
        elif link.sign == r"\sim" and symbols_of(link.left) and not declared:
            return stated("it declares a distribution")
        elif premise or (link.right.op == "sym" and not link.place and self._names(link.right)):
            finding = stated("a condition, or an equation to solve")
        else:
            finding = unchecked(reason)
        constraint = not link.place or not link.right.free
        finding.is_open = (
            constraint and link.sign in n.EQUALITIES and not (declared or is_density(head))
        )
        return finding

    def _names(self, symbol: Node) -> bool:
        own = self.context.facts.of(self.scope.entry)
        return any(isinstance(fact, Definition) and fact.target is symbol for fact in own)
