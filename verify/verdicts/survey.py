"""Tries a comparison on several instances, and searches the readings for one that holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice

from ..evaluation.failures import Budget, OverBudget, Unsupported
from ..evaluation.instances import Instance
from ..evaluation.symbols import DEFINITIONS, VALUES
from ..evaluation.unnamed import INDEPENDENCE
from ..evaluation.world import GENERIC
from ..formulas.tree import Node
from .equations import solved
from .links import Comparison, Kind
from .trial import Outcome, Setting, Status, Trial

MAX_READINGS = 16
SCREENING_DIGITS = 8
TOO_MUCH = "it needs more work than one claim is allowed"
_CONDITIONS = 10
_EXTREMES = ("wide", "huge", "usual", "wide", "simple", "huge", "small")
_SEARCHED = ("usual", "small", "large", "wide", "wide", "wide")
_ALTERNATIVES = 6_000
_EXPENSIVE = 1_000
_DRAWS = 120
_FALLBACKS = ("usual", "small", "large", "whole")


@dataclass(eq=False)
class Survey:
    """What one setting gave. `problem` says why, if the sides could not be evaluated at all."""

    setting: Setting
    held: list[Outcome] = field(default_factory=list)
    failed: list[Outcome] = field(default_factory=list)
    close: list[Outcome] = field(default_factory=list)
    excluded: list[Outcome] = field(default_factory=list)
    problem: str = ""
    is_expensive: bool = False

    @property
    def holds(self) -> bool:
        fluke = len(self.held) == 1 and len(self.excluded) > 4
        fluke |= all("boundary" in o.marks for o in self.held) and any(
            outcome.status is Status.FAILS for outcome in self.excluded
        )
        return bool(self.held) and not (self.failed or self.close or self.problem or fluke)

    @property
    def outcomes(self) -> list[Outcome]:
        return [*self.held, *self.failed, *self.close, *self.excluded]


@dataclass
class Search:
    """`complete` says that every reading with one unlikely option was tried."""

    surveys: list[Survey] = field(default_factory=list)
    complete: bool = True


class Surveyor:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.spent = 0
        self.patient = False
        self.dropped_an_assumption = False
        self._conditions: list[Node] | None = None

    def conditions(self) -> list[Node]:
        """The stated conditions, without the farthest ones where they leave no instance."""
        if self._conditions is None:
            conditions = self.trial.scope.conditions[:_CONDITIONS]
            instances = [Instance(seed, _SEARCHED[seed // 20]) for seed in range(_DRAWS)]
            while conditions and not any(self.trial.admits({}, i, conditions) for i in instances):
                scope, dropped = self.trial.scope, conditions.pop()
                self.dropped_an_assumption |= scope.entry.strict or (
                    not conditions
                    and bool(dropped.free & scope.points.keys())
                    and dropped.args[0] in "<>"
                )
            self._conditions = conditions
        return self._conditions

    def admissible(self, setting: Setting, style: str, seeds: Iterator[int]) -> Instance | None:
        """The next instance that meets the stated conditions and the setting's equation."""
        tries = 0
        for attempt, seed in enumerate(islice(seeds, _DRAWS)):
            usual = attempt < 12 or style == "simple"
            instance = Instance(seed, style if usual else _SEARCHED[attempt % len(_SEARCHED)])
            if not self.trial.admits(setting.reading, instance, self.conditions()):
                continue
            if setting.equation is None:
                return instance
            if (moved := solved(self.trial, setting, instance, self.trial.digits)) is not None:
                return moved
            if (tries := tries + 1) >= 3:
                break
        return None

    def survey(
        self, comparison: Comparison, setting: Setting, thorough: bool = False, instances: int = 0
    ) -> Survey:
        """Stops at the first failure, unless `thorough`, or after so many `instances`."""
        survey, seeds = Survey(setting), count()
        try:
            while (tried := len(survey.outcomes) - len(survey.excluded)) < (
                instances or self._wanted(comparison, survey)
            ):
                style = _FALLBACKS[len(survey.excluded) % 4]
                if (comparison.kind is Kind.ORDER or comparison.is_piecewise) and tried > 2:
                    style = "vast" if tried == 8 else _EXTREMES[tried % len(_EXTREMES)]
                instance = self.admissible(setting, style, seeds)
                if instance is None:
                    break
                before = self.trial.budget.left
                outcome = self.trial.compare(comparison, setting, instance)
                survey.is_expensive |= (
                    outcome.is_costly or before - self.trial.budget.left > _EXPENSIVE
                )
                self._file(outcome, survey)
                if (survey.failed or survey.close) and not thorough:
                    break
                if not outcome.leaves or len(survey.excluded) >= (8 if survey.held else 5):
                    break
        except Unsupported as refusal:
            survey.problem = str(refusal)
        if self.trial.scope.entry.strict and not survey.held:
            survey.failed += [o for o in survey.excluded if o.status is Status.FAILS]
        return survey

    def _file(self, outcome: Outcome, survey: Survey) -> None:
        """A formula for an optimum is not held to instances whose optimum is on the boundary."""
        if outcome.status is Status.HOLDS:
            survey.held.append(outcome)
        elif outcome.status is Status.UNDEFINED or any(
            side.trace.leaves and "boundary" in side.trace.marks
            for side in (outcome.left, outcome.right)
        ):
            survey.excluded.append(outcome)
        else:
            (survey.failed if outcome.status is Status.FAILS else survey.close).append(outcome)

    def _wanted(self, comparison: Comparison, survey: Survey) -> int:
        outcomes = survey.outcomes
        costly = any(outcome.is_costly for outcome in outcomes)
        if comparison.kind is Kind.ORDER:
            return 4 if costly else 12 if survey.failed else 30 if comparison.heavy else 60
        if (comparison.left.ops | comparison.right.ops) & {"argmax", "cases"} and not costly:
            return 7
        if comparison.is_piecewise and not (costly or survey.failed):
            return 9
        if survey.failed and survey.failed[0].doubts:
            return 1
        return (
            2
            if (survey.is_expensive or survey.failed) and not (survey.held and survey.failed)
            else 3
        )

    def within(self, work: int, comparison: Comparison, setting: Setting) -> Survey | None:
        """A survey that gives up after some work, unless the link holds at first sight."""
        trial, outer = self.trial, self.trial.budget
        digits, trial.budget = trial.digits, Budget(work, outer.nests)
        try:
            if comparison.heavy and digits > SCREENING_DIGITS and not setting.generic:
                trial.digits = SCREENING_DIGITS
            survey = self.survey(comparison, setting, instances=1)
        except OverBudget:
            return None
        finally:
            self.spent += work - trial.budget.left
            trial.digits, trial.budget = digits, outer
        return self.survey(comparison, setting) if survey.holds else survey

    def _default(self, comparison: Comparison, setting: Setting) -> Survey:
        """The likeliest reading. If it is too much work, the cheaper ones may still decide."""
        budget = self.trial.budget
        reserve = 0 if self.patient else budget.left // 4
        budget.left -= reserve
        try:
            return self.survey(comparison, setting, thorough=True)
        except OverBudget:
            if self.patient:
                raise
            budget.left = 0
            return Survey(setting, problem=TOO_MUCH)
        finally:
            budget.left += reserve

    def search(self, comparison: Comparison, starts: list[Setting]) -> Search:
        """Surveys up to the first reading that holds.

        Readings are tried by how many ambiguities they take against the likeliest option.
        """
        search = Search()
        if comparison.heavy and comparison.kind in (Kind.EQUAL, Kind.RATIO, Kind.OFFSET):
            search.surveys.append(self.survey(comparison, starts[0].taking(GENERIC, 1)))
            if search.surveys[-1].holds:
                if not (
                    "ordered" in search.surveys[-1].held[0].marks and self.trial.scope.all_laws
                ):
                    return search
                search.surveys.clear()
        queue, seen = list(starts), set(starts)
        if search.surveys and DEFINITIONS in self.trial.met:
            queue.insert(1, starts[0].taking(GENERIC, 1).taking(DEFINITIONS, 1))
        self.spent, allowed = (
            0,
            max(_ALTERNATIVES, self.trial.budget.left // 12),
        )
        for number, setting in enumerate(queue):
            self.trial.met = {}
            survey = None
            if not number:
                survey = self._default(comparison, setting)
            elif number < MAX_READINGS and self.spent < allowed:
                survey = self.within(allowed - self.spent, comparison, setting)
            if survey is None:
                search.complete = all(len(s.choices) > 1 for s in queue[number:])
                break
            search.surveys.append(survey)
            if survey.holds or survey.problem == TOO_MUCH:
                break
            met = sorted(self.trial.met.items(), key=lambda m: m[0] not in (VALUES, DEFINITIONS))
            unnamed = set().union(*(t.unnamed for o in survey.outcomes for t in o.traces))
            met = [m for m in met if m[0] != INDEPENDENCE or len(unnamed) > 1]
            for ambiguity, options in met if not setting.generic else ():
                for option in range(1, len(options)) if ambiguity not in setting.reading else ():
                    if (other := setting.taking(ambiguity, option)) not in seen:
                        seen.add(other)
                        queue.append(other)
        return search
