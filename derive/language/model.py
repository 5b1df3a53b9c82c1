"""Lines of text and data as a `Model`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sympy import Expr, ImmutableMatrix, MatrixSymbol, S, Symbol

from ..calculus.spans import Span
from ..derivation import Distribution, Line, Model, Number
from ..errors import InputError
from ..families.family import Space
from ..notation import is_written
from ..symbolic import ASSUMPTIONS, column
from .distributions import Builder
from .domains import Domains
from .expressions import CONSTANTS, Scope, rational
from .laws import Mixed, Named, Source, resolve
from .observations import check_observations
from .roles import Role, Roles, entries
from .syntax import Statement, names, normalise, parse_statement, parse_tree, refuse

MOST_LINES = 8
LONGEST_VECTOR = 200
_COUNTED = (Space.POSITIVE_VECTOR, Space.COUNT_VECTOR, Space.SIMPLEX)


def parse_model(lines: Sequence[str], data: Mapping[str, Sequence[Number]] | None = None) -> Model:
    """Read a model, of whose lines the last is observed if there are several.

    `data` may give the observations, covariates, and a value for any free name. A vector's or a
    matrix's entries come row by row. Raises `InputError`, which quotes the line at fault.
    """
    if not 1 <= len(lines) <= MOST_LINES:
        raise InputError(f"a model has from 1 to {MOST_LINES} lines, and this has {len(lines)}")
    columns = {normalise(name): tuple(values) for name, values in (data or {}).items()}
    return _Reader([parse_statement(line) for line in lines], columns).model()


def model_names(lines: Sequence[str]) -> tuple[str, ...]:
    """The names that the lines use, for choosing a table's columns."""
    statements = map(parse_statement, lines)
    found = (node.name for s in statements for node in (s.variable, *names(s.law)))
    return tuple(dict.fromkeys(found))


def parse_expression(text: str, model: Model, components: Mapping[str, Expr] | None = None) -> Expr:
    """An expression in the model's names and `components`. Any other name is a new real symbol."""
    tree = parse_tree(text)
    values: dict[str, Any] = {
        node.name: Symbol(node.name, real=True)
        for node in names(tree)
        if node.name not in CONSTANTS
    }
    for line in model.lines:
        distribution = line.distribution
        parts = (distribution.density, *distribution.parameters, *(distribution.support or ()))
        values |= {s.name: s for part in parts for s in part.atoms(Symbol) if s.name in values}
    values |= {name: rational(given[0]) for name, given in model.data.items() if len(given) == 1}
    values |= {line.name: line.distribution.variable for line in model.priors}
    with _place(text):
        return Scope({**values, **(components or {})}).value(tree)


@contextmanager
def _place(text: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise refuse(str(error), text) from None


def _check_own_name(name: str, source: Source) -> None:
    for part in [part for _, part in source.parts] if isinstance(source, Mixed) else [source]:
        arguments = [tree for _, tree in part.arguments] if isinstance(part, Named) else []
        if any(node.name == name for tree in (*part.bounds, *arguments) for node in names(tree)):
            raise InputError(f"{name} cannot be a parameter of its own distribution")


class _Reader:
    def __init__(self, statements: list[Statement], data: dict[str, tuple[Number, ...]]) -> None:
        self.statements, self.data = statements, data
        self.last = statements[-1]
        self.observed = self.last.variable.name if len(statements) > 1 else None
        self.declared = [statement.variable.name for statement in statements]
        self.used = {node.name for s in statements for node in (s.variable, *names(s.law))}
        self.roles, self.domains = Roles(), Domains(data)
        self.lengths: dict[str, Expr] = {}
        letter = self.last.variable.index if self.observed else None
        self.index = Symbol(letter, integer=True, positive=True) if letter else None
        self.columns = {
            node.name
            for node in (self.last.variable, *names(self.last.law))
            if letter and node.index == letter
        }

    def model(self) -> Model:
        for place, statement in enumerate(self.statements):
            with _place(statement.text):
                self._check_names(place, statement)
        self._check_data_names()
        sources = self._sources()
        values = {
            name: self._free(name, role)
            for name, role in self.roles.of.items()
            if name not in self.declared
            and (name not in CONSTANTS or name in self.data or role.shape)
        }
        shapes = {node: self._shape(shape) for node, shape in self.roles.shapes.items()}
        lines = []
        for statement, source in zip(self.statements, sources, strict=True):
            with _place(statement.text):
                lines.append(self._line(statement, source, Scope(values, shapes)))
            values[lines[-1].name] = lines[-1].distribution.variable
        if self.observed is None:
            return Model(tuple(lines), None, self.data, None, self.domains.conditions)
        with _place(self.last.text):
            count = check_observations(lines[-1], self.columns, self.domains)
        size = None if self.index is None else S(count) if count else self._count("n", "N", "m")
        return Model(tuple(lines[:-1]), lines[-1], self.data, size, self.domains.conditions)

    def _check_names(self, place: int, statement: Statement) -> None:
        own, observed = statement.variable, statement is self.last and self.observed
        if own.name in self.declared[:place] or own.name in ("oo", "inf"):
            raise InputError(f"{own.name} already has a meaning")
        if own.index and (own.index[0].isdigit() or not (observed or self.observed is None)):
            raise InputError("only the last line can be a sample, and its index is a letter")
        for node in names(statement.law):
            if node.name in self.declared[place + 1 :]:
                raise InputError(f"{node.name} is used before its own line")
            if node.name == own.index:
                raise InputError(f"{node.name} is the index, and can only stand in square brackets")
            if node.index and not node.index.isdigit():
                if not observed or node.index != own.index or node.name in self.declared[:place]:
                    raise InputError(f"{node.name}[{node.index}] is not a covariate of the sample")
            elif node.name in self.columns and node.name != own.name:
                raise InputError(f"{node.name} is written both with and without an index")
        later = [node.name for s in self.statements[place + 1 :] for node in names(s.law)]
        if statement is not self.last and own.name not in later:
            raise InputError(f"no later line uses {own.name}, so the data say nothing about it")

    def _check_data_names(self) -> None:
        for name, values in self.data.items():
            if name not in self.used:
                known = ", ".join(
                    sorted(self.used - set(self.declared) | {self.observed or ""} - {""})
                )
                raise InputError(
                    f"the model has no {name} to give data to; it can take: {known or 'none'}"
                )
            if name in self.declared and name != self.observed:
                raise InputError(
                    f"the data give a value to {name}, "
                    "but only the last of two or more lines is observed"
                )
            if not values:
                raise InputError(f"the data for {name} are empty")

    def _sources(self) -> list[Source]:
        sources = []
        for statement in self.statements:
            vectors = frozenset(name for name, role in self.roles.of.items() if role.shape)
            with _place(statement.text):
                sources.append(resolve(statement.law, vectors))
                self.roles.declare(statement.variable.name, sources[-1])
        for statement, source in reversed(list(zip(self.statements, sources, strict=True))):
            with _place(statement.text):
                self.roles.read(statement.variable.name, source)
        with _place(self.last.text):
            self.roles.measure(self.data, self.observed if self.index else None)
        return sources

    def _count(self, *letters: str) -> Symbol:
        """A new positive integer, by the first of these letters that is free."""
        options = (
            letter + "_0" * bool(again) + "0" * again for again in range(9) for letter in letters
        )
        name = next(option for option in options if option not in self.used)
        self.used.add(name)
        return Symbol(name, integer=True, positive=True)

    def _shape(self, shape: tuple[Any, Any]) -> tuple[Any, Any]:
        lengths = [self.roles.length(length) for length in shape]
        for length in lengths:
            if isinstance(length, str) and length not in self.lengths:
                owners = [
                    (name, role.space)
                    for name, role in self.roles.of.items()
                    if role.shape and self.roles.length(role.shape[0]) == length
                ]
                counted = any(space in _COUNTED for _, space in owners)
                unknown = any(name in self.declared and name != self.observed for name, _ in owners)
                letters = "KJ" if counted else "dp" if unknown or self.observed is None else "nN"
                self.lengths[length] = self._count(*letters)
        rows, columns = (self.lengths[n] if isinstance(n, str) else S(n) for n in lengths)
        return rows, columns

    def _free(self, name: str, role: Role) -> Any:
        """The symbol for a name that has no line of its own, or its value if one is given."""
        if role.shape:
            return self._vector(name, role)
        assumptions = ASSUMPTIONS[role.space] | (
            {"positive": True} if role.space is Space.COUNT else {}
        )
        if name in self.columns:
            # Given values that lack these properties must be refused later, not assumed away.
            values = self.data.get(name, ())
            if "positive" in assumptions and any(value.numerator <= 0 for value in values):
                assumptions = ASSUMPTIONS[Space.REAL]
            if "integer" in assumptions and any(value.denominator != 1 for value in values):
                assumptions = ASSUMPTIONS[Space.REAL]
            return column(name, self.index, assumptions)
        if name not in self.data:
            return Symbol(name, **assumptions)
        if len(self.data[name]) > 1:
            raise InputError(f"{name} takes one value, and the data give {len(self.data[name])}")
        return rational(self.data[name][0])

    def _vector(self, name: str, role: Role) -> Any:
        """Counts and shares of a known length are written out; other vectors stay whole."""
        rows, columns = self._shape(role.shape or (1, 1))
        if role.space not in _COUNTED or not rows.is_Integer:
            indexed = f"{name}[{self.index}]" if name in self.columns else name
            return MatrixSymbol(indexed, rows, columns)
        if rows > LONGEST_VECTOR:
            raise InputError(f"{name} has more than {LONGEST_VECTOR} components")
        if name in self.data and name != self.observed:
            return ImmutableMatrix([rational(value) for value in self.data[name]])
        assumptions = ASSUMPTIONS[entries(role.space)]
        return ImmutableMatrix([Symbol(f"{name}[{j}]", **assumptions) for j in range(1, rows + 1)])

    def _line(self, statement: Statement, source: Source, scope: Scope) -> Line:
        name = statement.variable.name
        role, observed = self.roles.of[name], name == self.observed
        _check_own_name(name, source)
        builder = Builder(name, scope, self.domains, may_be_improper=not observed)
        low, discrete, build = builder.prepare(source)
        variable = self._vector(name, role) if role.shape else self._scalar(name, low, discrete)
        distribution: Distribution = build(variable)
        if observed and distribution.family and distribution.family.periodic:
            distribution = replace(distribution, support=(S.NegativeInfinity, S.Infinity))
        if not observed and distribution.support:
            self.domains.spans.append(Span.of(distribution))
        if not observed and is_written(variable):
            self.domains.shares |= set(variable)
        return Line(statement.text, name, distribution, observed and self.index is not None)

    def _scalar(self, name: str, low: Expr | None, discrete: bool) -> Any:
        signs = self.domains.facts.signs(low)
        if discrete:
            assumptions = ASSUMPTIONS[Space.INTEGER if -1 in signs else Space.COUNT]
        else:
            assumptions = ASSUMPTIONS[Space.REAL if -1 in signs else Space.POSITIVE]
        if name in self.columns:
            return column(name, self.index, assumptions)
        return Symbol(name, **assumptions)
