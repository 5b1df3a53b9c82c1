"""Takes a link that no reading makes hold to its verdict, and finds the counterexample to show."""

from dataclasses import replace

from mpmath import mpf

from ..context import cues
from ..context.facts import Law, families
from ..evaluation.failures import Budget, OverBudget, Unsupported
from ..evaluation.network import network_of
from ..evaluation.symbols import DEFINITIONS, VALUES
from ..evaluation.unnamed import INDEPENDENCE
from ..formulas.tree import ZERO, walk
from ..records import Verdict
from . import forms, weighing
from .findings import Finding, stated
from .links import Comparison, Kind, Link, variable_sets
from .mending import Mend, Mender
from .rounding import has_decimals
from .survey import Search, Survey, Surveyor
from .trial import Outcome, Setting, Status

SUBSTANTIAL = 11
"""From this many nodes on, two formulas are not one edit apart by chance."""
_SIMPLE_WORK = 25_000
_NEEDS_SLIP = "not every reading of it could be tried"


def why_not(survey: Survey) -> str:
    """Why a survey came to no comparison."""
    sides = [side for outcome in survey.excluded for side in (outcome.left, outcome.right)]
    problem = survey.problem or next((side.problem for side in sides if side.problem), "")
    if any("boundary" in outcome.marks for outcome in survey.excluded):
        problem = problem or "the optimum lay on a boundary in every instance tried"
    return problem or "no instance was found on which both sides have a value"


def _is_near(link: Link, outcome: Outcome) -> bool:
    """Whether two numbers, with no decimals to go by, are within a tenth of each other."""
    if has_decimals(link.left) or has_decimals(link.right):
        return False
    left, right = outcome.left.value, outcome.right.value
    if not (isinstance(left, mpf) and isinstance(right, mpf)):
        return False
    return bool(10 * abs(left - right) < abs(left))


class Failure:
    """`rows` are the link's surveys under earlier equations, and `equations` those equations."""

    def __init__(
        self,
        surveyor: Surveyor,
        link: Link,
        search: Search,
        rows: list[Survey],
        equations: list[Link],
    ) -> None:
        assert link.comparison is not None
        self.surveyor, self.trial, self.link = surveyor, surveyor.trial, link
        self.comparison, self.search, self.equations = link.comparison, search, equations
        self.exact = [survey for survey in search.surveys if not survey.setting.generic]
        self.generic = [survey for survey in search.surveys if survey.setting.generic][:1]
        self.rows = [survey for survey in rows if survey.failed]
        given = self.rows and (forms.solves(link.scope) or any(e.entry.assumed for e in equations))
        self.first = self.rows[0] if given else self._likeliest()
        bare = [s for s in self.exact if s.setting.choices == ((DEFINITIONS, 1),)]
        apart = ((INDEPENDENCE, 1),) * link.scope.independent
        bare += [survey for survey in self.exact if apart and survey.setting.choices == apart]
        self.mendable = [*self.generic, self.first, *bare, *rows[:1]]

    def finding(self) -> Finding:
        link, first = self.link, self.first
        if forms.is_called_wrong(link):
            return stated("the text itself calls it wrong")
        reason, mends = self._veto(), []
        if reason is None:
            reason, mends = self._case()
        if reason is None and first.failed and not self._is_stable():
            reason = "the difference did not persist at higher precision"
        if reason is None:
            witness = self._simplest() if first.failed else next(iter(first.outcomes), None)
            return Finding(Verdict.REFUTED, "", link, first, witness, mends)
        declared = any("declared" in outcome.left.trace.marks for outcome in first.outcomes)
        return forms.undecided(link, declared, reason)

    def _likeliest(self) -> Survey:
        """The default reading, or the one that gives every symbol its nearby value."""
        link, here = self.link, self.link.entry.passage.paragraph
        for survey in self.exact if not (link.right.free and link.left.free) else ():
            if survey.setting.choices == ((VALUES, 1),) and survey.failed:
                outcome = survey.failed[0]
                near = all(0 <= here - f.entry.passage.paragraph < 3 for f in outcome.facts)
                if near and not outcome.leaves:
                    return survey
        usable = (s for s in self.exact if s.failed or s.close or s.held)
        return next(usable, self.exact[0]) if self.exact[0].problem else self.exact[0]

    def _veto(self) -> str | None:
        """What forbids a refutation, however near a miss the link is."""
        link, first, entry = self.link, self.first, self.link.entry
        if any(survey.close for survey in self.exact):
            return "it is near, but not to the digits shown"
        if not link.right.free and cues.said("scaled", entry.passage.right):
            return "a unit in the words after it scales its last number"
        if self.surveyor.dropped_an_assumption:
            return "no instance was found that meets all of its assumptions"
        if not first.failed:
            lopsided = first.excluded and all(
                (o.left.value is None) != (o.right.value is None)
                and not (o.left.problem or o.right.problem or o.marks)
                and o.leaves
                for o in first.excluded
            )
            misshapen = "do not fit" in first.problem
            surrogate = self.generic and self.generic[0].failed
            return (
                None if not first.held and (lopsided or misshapen or surrogate) else why_not(first)
            )
        outcome = first.failed[0]
        rough = (
            outcome.leaves or cues.said("rough", entry.passage.before) or _is_near(link, outcome)
        )
        if (
            self.comparison.kind is Kind.ROUGH
            and rough
            and not (entry.strict and not outcome.leaves)
        ):
            return "an approximation whose accuracy is not stated"
        if not (entry.strict or entry.marker) and weighing.has_untied_total(link, outcome):
            return "it uses a total of group sizes that is not defined"
        if not entry.marker and weighing.has_stray_index(link, outcome):
            return "it rests on a definition with an index that no sum binds"
        if self._has_drifting_constant():
            return "it uses a constant that the text lets change"
        if first.held and not entry.strict and weighing.has_guessed_range(link, outcome):
            return "it holds on only part of a range that had to be guessed"
        single = "add" not in (link.left.op, link.right.op)
        if single and ZERO in entry.nodes[link.place + 2 :] and self.equations:
            return "it may rest on an earlier equation that could not be used"
        loose = r"\propto" in entry.signs[: link.place] or cues.said("loose", link.scope.prose)
        if (
            loose
            and self.comparison.kind is Kind.EQUAL
            and not entry.strict
            and self._holds_loosely()
        ):
            return "it holds only up to a constant"
        return None

    def _has_drifting_constant(self) -> bool:
        link, scope = self.link, self.link.scope
        shared = link.left.free & link.right.free
        constant = any("constant" in scope.traits(s) or s.name in ("C", "c", "K") for s in shared)
        return constant and not link.entry.strict and cues.said("drifting", scope.prose)

    def _holds_loosely(self) -> bool:
        link = self.link
        return any(
            self.surveyor.survey(
                Comparison(kind, link.left, link.right), Setting(variables=tuple(option))
            ).holds
            for kind in (Kind.RATIO, Kind.OFFSET)
            for option in [
                *variable_sets(link)[:3],
                *([s] for s in sorted(link.left.free, key=repr)[:4] if s.name[0] == "\\"),
            ]
        )

    def _case(self) -> tuple[str | None, list[Mend]]:
        """None and the corrections, if the failure is a mistake; otherwise why it may not be."""
        link, first = self.link, self.first
        numeric = bool(first.failed) and not (first.failed[0].leaves or first.failed[0].facts)
        premise = forms.is_premise(link) and not numeric
        if not first.failed:
            reason = why_not(first)
        elif premise:
            reason = "it may be an equation to solve, and not an identity"
        elif self._has_caveat():
            reason = "the words before it may change what it means"
        else:
            settled = self.search.complete or self._is_rule_of_probability()
            reason = self._obstacle(mended=True) or (None if settled else _NEEDS_SLIP)
        mender = Mender(self.surveyor, link, self.mendable if reason is None else self._near())
        if reason is None and link.entry.marker:
            return None, []
        if reason is None and (mends := mender.by_value()):
            return self._obstacle(mended=False), mends
        if self.rows and forms.solves(link.scope):
            mender = Mender(self.surveyor, link, self.rows[:1])
            mends = mender.find(telling=True) or mender.find(telling=False)
            return None if mends else reason or _NEEDS_SLIP, mends
        slip = bool(mender.surveys) and self._could_be_slip(premise)
        mends = mender.find(telling=True) if reason is None or slip else []
        if slip and mends and mends[0].telling:
            return None, mends
        if reason is not None:
            return (None if first.failed and not premise and self._is_bridged() else reason), []
        mends = mends or mender.find(telling=False)
        reason = None if mends else self._obstacle(mended=False)
        return (None if reason and self._is_bridged() else reason), mends

    def _is_rule_of_probability(self) -> bool:
        """Whether both sides are made of unnamed densities alone, and fail for a random joint one.

        A particular model could only make such a link hold as a special case.
        """
        outcomes = [outcome for survey in self.generic for outcome in survey.failed]
        sides = [side for outcome in outcomes for side in (outcome.left, outcome.right)]
        ambiguous = "either" in self.link.left.ops | self.link.right.ops
        unnamed = all(
            "unnamed" in s.trace.marks and not s.trace.facts and not s.trace.doubts for s in sides
        )
        return bool(sides) and unnamed and not ambiguous and not self.link.scope.averages

    def _has_caveat(self) -> bool:
        """Whether words alter the model, the data or the arithmetic in a way that is not read."""
        passage, outcome = self.link.entry.passage, self.first.failed[0]
        if self.link.entry.strict or self.link.entry.marker or cues.said("general", passage.before):
            return False
        laws = [fact.entry.passage for fact in outcome.facts if isinstance(fact, Law)]
        since = [passage.words_since(law) for law in laws if law.sentence < passage.sentence - 1]
        if any(cues.said("changed", words) or cues.said("caveat", words) for words in since):
            return True
        data = any(
            symbol.children or self.link.scope.is_array(symbol)
            for symbol in outcome.symbols.values()
        )
        arithmetic = not outcome.leaves and not self.comparison.heavy
        return bool(laws or data or arithmetic) and cues.said("caveat", passage.lead_in)

    def _near(self) -> list[Survey]:
        """The readings under which one edit could make the sides equal."""
        beyond = weighing.is_beyond_one_edit
        near = [s for s in self.mendable if not beyond(self.link, next(iter(s.failed), None))]
        return self.mendable if self._names_a_law() and self.link.right.free else near

    def _names_a_law(self) -> bool:
        parts = walk(self.link.right)
        small = self.link.right.size < 4 * SUBSTANTIAL
        return small and any(p.op == "call" and (families(p) or p.name == "B") for p in parts)

    def _could_be_slip(self, premise: bool) -> bool:
        """Whether a near miss would show a slip, and one is possible at all."""
        link = self.link
        size = max(link.left.size, link.right.size)
        if (
            self.comparison.kind in (Kind.ORDER, Kind.MOMENTS)
            or not link.right.free | link.left.free
        ):
            return False
        named = self._names_a_law()
        if self.first.failed and size < 2 * SUBSTANTIAL and self._has_caveat():
            return False
        if link.left.op in ("sym", "call") and forms.defines(link.scope, link.place):
            entry = link.entry
            if link.left.op == "sym" and link.effort > 3 and not link.scope.estimator:
                return False
            redefining = (
                cues.said("defining", entry.passage.left[-40:]) and not entry.formula.display
            )
            return (
                (link.right.size >= SUBSTANTIAL or named)
                and bool(link.right.free)
                and not redefining
            )
        return size >= SUBSTANTIAL or bool(
            link.place and not premise and size > 3 and link.right.free
        )

    def _obstacle(self, mended: bool) -> str | None:
        reason = weighing.obstacle(self.trial, self.link, self.first, self.equations, mended)
        for generic in self.generic if reason == weighing.MISSING_FACT else ():
            sides = (generic.failed[0].left, generic.failed[0].right) if generic.failed else ()
            if sides and all("unnamed" in side.trace.marks for side in sides):
                return (
                    weighing.obstacle(self.trial, self.link, generic, self.equations, mended)
                    and reason
                )
        return reason

    def _is_bridged(self) -> bool:
        """Whether the chain is right again one side later, so that this side alone is off."""
        link, first = self.link, self.first
        sides = link.entry.statement.sides
        after = sides[link.place + 2].node if link.place + 2 < len(sides) else None
        if after is None or link.entry.signs[link.place + 1] != link.sign or first.failed[0].doubts:
            return False
        if not self.search.complete:
            return False
        closure = network_of(link.scope).closure
        if closure(link.right) - closure(link.left) - closure(after) or after is link.left:
            return False
        skipping = replace(link, right=after).comparison
        if skipping is None or link.left.op in ("sym", "call") or not after.free:
            return False
        return self.surveyor.survey(skipping, first.setting).holds

    def _is_stable(self) -> bool:
        trial, outcome = self.trial, self.first.failed[0]
        digits = trial.digits + (trial.digits // 3 if outcome.is_costly else trial.digits)
        again = trial.compare(self.comparison, self.first.setting, outcome.instance, digits)
        return again.status is Status.FAILS

    def _simplest(self) -> Outcome:
        """A counterexample in small whole numbers and simple fractions, where there is one."""
        trial, survey, seeds = self.trial, self.first, iter(range(1, 400))
        outer, trial.budget = trial.budget, Budget(_SIMPLE_WORK)
        try:
            for _ in range(
                12 if survey.failed[0].leaves and survey.setting.equation is None else 0
            ):
                instance = self.surveyor.admissible(survey.setting, "simple", seeds)
                outcome = instance and trial.compare(self.comparison, survey.setting, instance)
                if outcome and outcome.status is Status.FAILS and "boundary" not in outcome.marks:
                    return outcome
        except (OverBudget, Unsupported):
            pass
        finally:
            trial.budget = outer
        return survey.failed[0]
