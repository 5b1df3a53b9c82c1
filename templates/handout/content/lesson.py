"""What every section draws on: the model in symbols, and one case with numbers for each prior."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ....derive import latex, model_names, parse_model
from ....derive.errors import InputError
from ....derive.vocabulary import Topic
from ....verify.derivation import CheckedDerivation, derive, read_columns
from ..document import Math, Text
from ..spec import Prior, Spec, nearest
from ..wording import Wording
from .case import Case, Data

CASE_TOPICS = frozenset(
    {Topic.EVIDENCE, Topic.POSTERIOR, Topic.MEAN, Topic.VARIANCE, Topic.MODE, Topic.MLE, Topic.MAP}
)


class NotApplicableError(Exception):
    """A section has nothing to say about this model. The message says why."""


class Lesson:
    def __init__(self, spec: Spec, sections: Sequence[str]) -> None:
        self.spec, self.sections, self.words = spec, sections, Wording(spec.language)
        self._said: set[object] = set()
        self.tabulated: dict[object, Text] = {}

    def is_new(self, thing: object) -> bool:
        """True the first time only, so that nothing is introduced or explained twice."""
        new = thing not in self._said
        self._said.add(thing)
        return new

    def derive(
        self, lines: Sequence[str], data: Data, topics: Iterable[Topic]
    ) -> CheckedDerivation:
        """Steps are left unchecked here, since each is checked as it is printed."""
        spec, topics = self.spec, set(topics)
        rival = spec.priors[1:2] if Topic.BAYES_FACTOR in topics else ()
        return derive(
            *lines,
            data=data,
            topics=topics,
            function=spec.function if Topic.EXPECTATION in topics else None,
            threshold=spec.threshold if Topic.TAIL in topics else None,
            alternative=self._lines(rival[0])[:-1] if rival else (),
            check=False,
        )

    def case(self, name: str, lines: Sequence[str], data: Data, topics: Iterable[Topic]) -> Case:
        return Case(name, tuple(lines), data, self.derive(lines, data, topics), self.spec.focus)

    @cached_property
    def theory(self) -> CheckedDerivation:
        """The model with no data, and with the topics whose theorems are wanted."""
        topics = {topic for topic in Topic if topic.value in self.sections}
        try:
            return self.derive(self.spec.model, {}, topics | CASE_TOPICS)
        except InputError as error:
            raise self.spec.source.error(str(error), "model") from None

    @cached_property
    def data(self) -> Data:
        spec = self.spec
        if spec.data_file is None:
            return spec.data
        return {**read_columns(spec.data_file, spec.model, spec.encoding), **spec.data}

    @cached_property
    def cases(self) -> list[Case]:
        """One for each of the spec's priors, or else for the model's own."""
        _ = self.theory  # A fault in the model is reported at the model.
        topics = {*CASE_TOPICS, Topic.EXPECTATION, Topic.TAIL}
        cases = []
        for prior in self.spec.priors or (Prior("", ()),):
            lines = self._lines(prior)
            try:
                case = self.case(prior.name, lines, self.data_for(lines), topics)
            except InputError as error:
                blamed = next((typed for typed in prior.lines if typed in str(error)), None)
                keys = ("priors", blamed) if blamed else ("data",)
                raise self.spec.source.error(str(error), *keys) from None
            if failure := case.checked.failure:
                raise self.spec.source.error(f"with {lines[0]!r}, {failure.wording}", "data")
            cases.append(case)
        return cases

    @property
    def numeric_cases(self) -> list[Case]:
        for case in self.cases:
            if not case.scalars:
                raise NotApplicableError(
                    "it needs numbers: give the observations, and a value for each free name, "
                    "in 'data' or 'priors'"
                )
            if case.chosen and case.chosen not in case.checked.numeric:
                hint = nearest(case.chosen, case.checked.numeric)
                raise self.spec.source.error(
                    f"{case.chosen!r} is no scalar unknown; {hint}", "focus"
                )
        return self.cases

    @property
    def main(self) -> Case:
        """The case that single examples use: the first whose prior moves the mode, if one does."""
        return next((case for case in self.numeric_cases if _is_informative(case)), self.cases[0])

    def rival_label(self) -> Text:
        """The second prior, against which a Bayes factor weighs the model's own."""
        rival = parse_model(self._lines(self.spec.priors[1])).priors
        return self.words.listed([Math(latex(line.distribution)) for line in rival])

    def data_for(self, lines: Sequence[str]) -> Data:
        """The data without the values of hyperparameters that these lines have replaced."""
        replaced = set(model_names(self.spec.model)) - set(model_names(lines))
        return {name: values for name, values in self.data.items() if name not in replaced}

    def _lines(self, prior: Prior) -> tuple[str, ...]:
        lines = list(self.spec.model)
        names = [line.partition("~")[0].strip() for line in lines[: max(len(lines) - 1, 1)]]
        for place, typed in enumerate(prior.lines):
            name, tilde, _ = typed.partition("~")
            if place >= len(names) or (tilde and name.strip() not in names):
                message = (
                    f"{typed!r} is no prior of the model, whose unknowns are {', '.join(names)}"
                )
                raise self.spec.source.error(message, "priors", typed)
            place = names.index(name.strip()) if tilde else place
            lines[place] = typed if tilde else f"{names[place]} ~ {typed}"
        return tuple(lines)


def _is_informative(case: Case) -> bool:
    first = case.focus
    mle = case.result("mle", first.name)
    return bool(mle and first.mode.number is not None and mle.decimal(9) != first.mode.decimal(9))
