"""Tries a comparison on several instances, and searches the readings for one that holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice

from ..evaluation.failures import Unsupported
from ..evaluation.instances import Instance
from ..evaluation.symbols import DEFINITIONS, VALUES
from ..evaluation.world import GENERIC
from ..formulas.tree import Node
from .equations import solved
from .links import Comparison, Kind
from .trial import Outcome, Setting, Status, Trial

MAX_READINGS = 40
_DRAWS = 120
_FALLBACKS = ("usual", "small", "large", "whole")


@dataclass
class Survey:
    """What one setting gave. `problem` says why, if the sides could not be evaluated at all."""

    setting: Setting
    held: list[Outcome] = field(default_factory=list)
    failed: list[Outcome] = field(default_factory=list)
    close: list[Outcome] = field(default_factory=list)
    excluded: list[Outcome] = field(default_factory=list)
    problem: str = ""

    @property
    def holds(self) -> bool:
        return bool(self.held) and not (self.failed or self.close or self.problem)

    @property
    def outcomes(self) -> list[Outcome]:
        return [*self.held, *self.failed, *self.close, *self.excluded]


class Surveyor:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self._conditions: list[Node] | None = None

    def conditions(self) -> list[Node]:
        """The stated conditions, without the farthest ones where they leave no instance."""
        if self._conditions is None:
            conditions = list(self.trial.scope.conditions)[:8]
            while conditions and not any(
                self.trial.admits({}, Instance(seed, _FALLBACKS[seed // 20]), conditions)
                for seed in range(60)
            ):
                conditions.pop()
            self._conditions = conditions
        return self._conditions

    def admissible(self, setting: Setting, style: str, seeds: Iterator[int]) -> Instance | None:
        """The next instance that meets the stated conditions and the setting's equation."""
        tries = 0
        for attempt, seed in enumerate(islice(seeds, _DRAWS)):
            instance = Instance(
                seed, style if attempt < 40 or style == "simple" else _FALLBACKS[attempt % 3]
            )
            if not self.trial.admits(setting.reading, instance, self.conditions()):
                continue
            if setting.equation is None:
                return instance
            if (moved := solved(self.trial, setting, instance, self.trial.digits)) is not None:
                return moved
            if (tries := tries + 1) >= 3:
                break
        return None

    def survey(self, comparison: Comparison, setting: Setting, thorough: bool = False) -> Survey:
        """Stops at the first failure, unless `thorough`."""
        survey, seeds, misses = Survey(setting), count(), 0
        try:
            while len(survey.held) + len(survey.failed) + len(survey.close) < self._wanted(
                comparison, survey
            ):
                tried = len(survey.held) + len(survey.failed)
                style = _FALLBACKS[misses % 4]
                if comparison.kind is Kind.ORDER and tried > 2:
                    style = ("wide", "usual", "wide", "simple")[tried % 4]
                instance = self.admissible(setting, style, seeds)
                if instance is None:
                    break
                outcome = self.trial.compare(comparison, setting, instance)
                symbolic = bool(outcome.leaves) or comparison.kind is Kind.RATIO
                if outcome.status is Status.HOLDS:
                    survey.held.append(outcome)
                elif outcome.status is Status.UNDEFINED or (
                    symbolic and "boundary" in outcome.marks
                ):
                    survey.excluded.append(outcome)
                    misses += 1
                else:
                    (survey.failed if outcome.status is Status.FAILS else survey.close).append(
                        outcome
                    )
                    if not thorough:
                        break
                if not outcome.leaves or len(survey.excluded) >= (
                    8 if survey.held or thorough else 5
                ):
                    break
        except Unsupported as refusal:
            survey.problem = str(refusal)
        return survey

    def _wanted(self, comparison: Comparison, survey: Survey) -> int:
        outcomes = survey.outcomes
        costly = any(trace.digits < 10**6 or trace.range for o in outcomes for trace in o.traces)
        if comparison.kind is Kind.ORDER:
            return 4 if costly else 12 if survey.failed or comparison.heavy else 60
        if "argmax" in comparison.left.ops | comparison.right.ops and not costly:
            return 6
        return 2 if costly and not (survey.held and survey.failed) else 3

    def search(self, comparison: Comparison, starts: list[Setting]) -> tuple[list[Survey], bool]:
        """Surveys up to the first reading that holds, and whether every reading was reached.

        Readings are tried by how many ambiguities they take against the likeliest option.
        """
        surveys: list[Survey] = []
        if comparison.heavy and comparison.kind in (Kind.EQUAL, Kind.RATIO, Kind.OFFSET):
            for start in starts[:3]:
                surveys.append(self.survey(comparison, start.taking(GENERIC, 1)))
                if surveys[-1].holds:
                    return surveys, True
        queue, seen = list(starts), set(starts)
        if surveys:
            queue.append(starts[0].taking(GENERIC, 1).taking(DEFINITIONS, 1))
        for number, setting in enumerate(queue):
            if number >= MAX_READINGS:
                return surveys, len(setting.choices) > 1
            self.trial.met = {}
            survey = self.survey(comparison, setting, thorough=not number)
            surveys.append(survey)
            if survey.holds:
                break
            met = sorted(self.trial.met.items(), key=lambda m: m[0] not in (VALUES, DEFINITIONS))
            for ambiguity, options in met if not setting.generic else ():
                for option in range(1, len(options)) if ambiguity not in setting.reading else ():
                    if (other := setting.taking(ambiguity, option)) not in seen:
                        seen.add(other)
                        queue.append(other)
        return surveys, True
