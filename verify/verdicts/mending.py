"""Searches for a small edit that makes a failed link hold, and checks it as fully as the link."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, tee
from operator import itemgetter

from mpmath import mp, mpf

from ..context.calls import bare_names
from ..documents.formulas import tokenize
from ..documents.model import Token
from ..evaluation.failures import Budget, OverBudget, Unsupported
from ..evaluation.instances import Instance, fraction
from ..formulas import notation as n
from ..formulas.lexer import Lexer
from ..formulas.printer import latex
from ..formulas.statements import Side, read_side
from ..formulas.tree import ZERO, Node, num, walk
from . import edits
from .edits import Edit
from .links import Comparison, Kind, Link, variable_sets
from .survey import SCREENING_DIGITS, Survey, Surveyor
from .trial import Setting, Status
from .weighing import has_same_draws

WORK = 18_000
_PARSING_COST = 20
_RUN = 4
_EDITS = 600


@dataclass(frozen=True)
class Mend:
    """`side` is "left", "right" or "sign". A new sign has no edit, only its `text`."""

    side: str
    link: Link
    edit: Edit | None = None
    text: str = ""
    telling: bool = False


class _Lexed(dict[str, list[Token]]):
    def __missing__(self, text: str) -> list[Token]:
        self[text] = Lexer(tokenize(text)).out
        return self[text]


class Mender:
    def __init__(self, surveyor: Surveyor, link: Link, surveys: list[Survey]) -> None:
        self.surveyor, self.trial, self.link = surveyor, surveyor.trial, link
        self.surveys = [
            survey for survey in surveys if survey.outcomes or "do not fit" in survey.problem
        ]
        alike = link.place and any(has_same_draws(o) for s in self.surveys for o in s.failed[:1])
        self._work = WORK * (4 if link.effort > 3 or surveyor.patient else 3 if alike else 1)
        self.found: list[Mend] = []
        assert link.comparison is not None
        self._unedited = link.comparison.left, link.comparison.right
        self._lexed = _Lexed()
        self._parsed: dict[object, Node] = {}

    def by_value(self) -> list[Mend]:
        return self._checked(self._whole_side())

    def _side(self, name: str) -> Side:
        link = self.link
        return link.entry.statement.sides[link.start if name == "left" else link.place + 1]

    def find(self, telling: bool) -> list[Mend]:
        return self._checked(self._candidates(telling))

    def _checked(self, candidates: Iterator[Mend]) -> list[Mend]:
        """The first edit that holds, and a second if one is found at little more cost."""
        found = self.found = []
        trial, outer = self.trial, self.trial.budget
        trial.budget = Budget(self._work, outer.nests)
        try:
            for mend in self._holding(candidates):
                if all(other.link.comparison != mend.link.comparison for other in found):
                    found.append(mend)
                    if len(found) > 1:
                        break
                    trial.budget.left = min(trial.budget.left, WORK // 6)
        except OverBudget:
            pass
        finally:
            trial.share_worlds(False)
            trial.budget = outer
        return found

    def _candidates(self, telling: bool) -> Iterator[Mend]:
        link = self.link
        self.trial.share_worlds(True)
        if not telling and link.sign in n.ORDERS:
            yield from self._other_signs()
        names = sorted(link.left.free | link.right.free, key=repr) or []
        names += [s for s in link.scope.reach if s not in names and s.name not in ("p", "E")]
        usage, seen = link.scope.habits.calls, {link.left, link.right}
        local = frozenset(bare_names(link.left) | bare_names(link.right))
        if link.sign in n.ORDERS and (telling or link.left.size + link.right.size < 5):
            return
        ranked = [pair for name in ("right", "left") for pair in self._ranked(name, names, telling)]
        for _, name, edit in sorted(ranked, key=itemgetter(0)):
            side = self._side(name)
            self.trial.budget.spend(_PARSING_COST + len(side.tokens) // 4)
            node = read_side(edits.applied(side, edit, self._lexed), self._parsed).node
            if node is None:
                continue
            node = usage.resolve(node, local)
            if node not in seen or (
                node in (link.left, link.right) and node is not getattr(link, name)
            ):
                seen.add(node)
                yield Mend(name, link.edited(name, node), edit, telling=edit.telling)
        if not telling and link.scope.subject:
            yield from self._other_signs()

    def _ranked(
        self, name: str, names: list[Node], telling: bool
    ) -> Iterator[tuple[float, str, Edit]]:
        """Edits that make a side read more like the other come first, then the newer side's."""
        side = self._side(name)
        other = _runs(
            [token.text for token in self._side("left" if name == "right" else "right").tokens]
        )
        texts = [token.text for token in side.tokens]
        for order, edit in enumerate(islice(edits.candidates(side, names, telling), _EDITS)):
            before, after = (
                texts[max(0, edit.start - _RUN + 1) : edit.start],
                texts[edit.end : edit.end + _RUN - 1],
            )
            new = [token.text for token in edits.spelt(side, edit, self._lexed)]
            old = texts[edit.start : edit.end]
            shared = [len(_runs(before + middle + after) & other) for middle in (old, new)]
            across_bar = sorted(new) == sorted(old) and bool({"|", r"\mid"} & set(old))
            gain = 2 if across_bar else max(-1, min(shared[1] - shared[0], 2))
            yield (order if name == "right" else 10 + 2 * order) - 30 * gain, name, edit

    def _other_signs(self) -> Iterator[Mend]:
        for sign in edits.flipped(self.link.sign):
            yield Mend("sign", replace(self.link, sign=sign), text=sign)

    def _whole_side(self) -> Iterator[Mend]:
        """For a side that is one number, the other side's value as a fraction or a decimal."""
        link = self.link
        failed = [o for survey in self.surveys if not survey.setting.generic for o in survey.failed]
        if (
            link.sign in n.ORDERS
            or link.right.free
            or link.right.ops - {"num", "div", "neg"}
            or not failed
        ):
            return
        value = failed[0].left.value
        if type(value) is not mpf or not mp.isfinite(value) or not 1e-30 < abs(value) < 1e30:
            return
        precise = fraction(value)
        places = link.right.args[1] if link.right.op == "num" else None
        if places is None:
            size = num(abs(precise).limit_denominator(10**9))
            text = latex(size)
        else:
            size = Node("num", round(abs(precise), places), places, False)
            percent = self._side("right").tokens[-1].text == r"\%"
            text = f"{float(size.args[0]) * 100:.{places - 2}f}\\%" if percent else latex(size)
        node = Node("neg", size) if value < 0 else size
        edit = Edit(0, len(self._side("right").tokens), ("-" * (value < 0) + text,), False)
        yield Mend("right", link.edited("right", node), edit)

    def _holding(self, candidates: Iterator[Mend]) -> Iterator[Mend]:
        """The edits that hold. They are tried first under the readings that need no quadrature."""
        costly = [s for s in self.surveys if any(outcome.is_costly for outcome in s.outcomes)]
        cheap = [survey for survey in self.surveys if survey not in costly]
        first, second = tee(candidates)
        with suppress(OverBudget):
            yield from (mend for mend in first if self._holds(mend.link, cheap)) if cheap else ()
        if costly and not self.found:
            self.trial.budget.left = self._work
            yield from (mend for mend in second if self._holds(mend.link, costly))

    def _holds(self, link: Link, surveys: list[Survey]) -> bool:
        comparison = link.comparison
        for survey in surveys if comparison else ():
            setting, known = survey.setting, survey.failed or survey.excluded
            if comparison and comparison.kind is Kind.RATIO and not setting.variables:
                setting = replace(setting, variables=tuple(variable_sets(link)[0]))
            if self._passes(link, setting, known[0].instance if known else None):
                return True
        return False

    def _passes(self, link: Link, setting: Setting, instance: Instance | None) -> bool:
        comparison, trial = link.comparison, self.trial
        assert comparison is not None
        equation, sides = setting.equation, {link.left, link.right}
        if equation is not None and (len(sides) == 1 or sides == {equation.left, equation.right}):
            return False
        sides = (ZERO if s in self._unedited else s for s in (comparison.left, comparison.right))
        edited = Comparison(comparison.kind, next(sides), next(sides))
        try:
            digits = SCREENING_DIGITS if edited.heavy and not setting.generic else 0
            if instance is not None:
                outcome = trial.compare(comparison, setting, instance, digits)
                if outcome.status is not Status.HOLDS:
                    return False
        except Unsupported:
            return False
        left, trial.budget.left = trial.budget.left, WORK * 3
        trial.share_worlds(False)
        try:
            survey = self.surveyor.survey(comparison, setting)
        finally:
            trial.budget.left = left - (WORK * 3 - trial.budget.left) // 2
            trial.share_worlds(True)
        return survey.holds and not self._is_vacuous(link, survey)

    def _is_vacuous(self, link: Link, survey: Survey) -> bool:
        """An edit mends nothing if it makes both sides 0, narrows the domain, or hides in an
        unknown quantity.
        """
        before = [o for s in self.surveys if s.setting == survey.setting for o in s.outcomes]
        if survey.excluded and before and not any(s.excluded for s in self.surveys):
            return True
        zero = all(type(o.left.value) is mpf and not o.left.value for o in survey.held)
        if zero and ZERO not in (link.left, link.right):
            return True
        if not {doubt for o in survey.held for doubt in o.doubts} <= {
            d for o in before for d in o.doubts
        }:
            return bool(before)
        events = [
            {part for side in (which.left, which.right) for part in walk(side) if part.op == "rel"}
            for which in (link, self.link)
        ]
        return "ordered" in survey.held[0].marks and events[0] != events[1]


def _runs(texts: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(texts[i:] for i in range(_RUN)), strict=False))
