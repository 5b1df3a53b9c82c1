"""All that a step takes for granted, in the LaTeX that the checker reads."""

from collections.abc import Iterator, Sequence
from typing import Any

from sympy import Indexed, IndexedBase, MatrixSymbol, Symbol

from .derivation import Derivation, Step
from .printing import latex


def assumed(derivation: Derivation, steps: Sequence[Step]) -> tuple[str, ...]:
    """Domains, then conditions, then definitions, of the names that the steps use.

    A statistic is defined only beside the data. Elsewhere the step must hold for any value of it.
    """
    own = [condition for step in steps for condition in step.conditions]
    names = set().union(*(_names(x) for s in steps for x in (s.left, s.right)), *map(_names, own))
    with_data = any(map(_is_data, names))
    definitions = []
    for definition in reversed(derivation.definitions):
        statistic = any(map(_is_data, _names(definition.expression)))
        if definition.symbol in names and (with_data or not statistic):
            definitions.insert(0, definition)
            names |= _names(definition.expression)
    defined = {definition.symbol for definition in definitions}
    variables = set().union(
        *(_names(line.distribution.variable) for line in derivation.model.lines)
    )
    known = list(dict.fromkeys((*derivation.model.conditions, *derivation.ranges)))
    variables |= {name for c in known for name in _names(c) if str(name).endswith("_new")}
    conditions: list[Any] = []
    while more := [
        c
        for c in known
        if c not in conditions
        and _names(c) & names
        and _names(c) & variables <= names
        and not _names(c) & defined
    ]:
        conditions += more
        names |= set().union(*map(_names, more))
    plain = names - {symbol for symbol in defined if not symbol.is_Matrix}
    domains = (d for name in sorted(plain, key=str) for d in _domain(name))
    return (
        *dict.fromkeys(domains),
        *(f"{latex(d.symbol)} := {latex(d.expression)}" for d in definitions),
        *dict.fromkeys(map(latex, (*conditions, *own))),
    )


def _is_data(name: Any) -> bool:
    """Whether the name carries a running index, as `x[i]` does."""
    return isinstance(name, Indexed) or (isinstance(name, MatrixSymbol) and "[" in name.name)


def _names(expression: Any) -> set[Any]:
    """The free symbols, with `x[i]` for a column of data, under a sum or not."""
    columns = expression.atoms(Indexed)
    hidden = {part for column in columns for part in (column.base.label, *column.indices)}
    free = {s for s in expression.free_symbols if isinstance(s, Symbol | MatrixSymbol)} - hidden
    sizes = {
        s for m in expression.atoms(MatrixSymbol) for side in m.shape for s in side.free_symbols
    }
    return {name for name in free | columns | sizes if not isinstance(name, IndexedBase)}


def _domain(name: Any) -> Iterator[str]:
    shown = latex(name)
    if isinstance(name, MatrixSymbol):
        rows, columns = map(latex, name.shape)
        yield rf"{shown} \in \mathbb{{R}}^{{{rows if name.cols == 1 else rows + _TIMES + columns}}}"
    elif name.is_integer:
        kind = (
            r"\mathbb{N}"
            if name.is_positive
            else r"\mathbb{N}_0"
            if name.is_nonnegative
            else r"\mathbb{Z}"
        )
        yield rf"{shown} \in {kind}"
        if name.is_positive:
            yield rf"{shown} \ge 1"
    else:
        yield shown + (
            " > 0" if name.is_positive else r" \ge 0" if name.is_nonnegative else r" \in \mathbb{R}"
        )


_TIMES = r" \times "
