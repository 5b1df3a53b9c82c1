"""Which distribution the right side of a line means, and which argument is which parameter."""

from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction

from ..errors import InputError
from ..families import FAMILIES, find
from ..families.family import Convention, Family, Parameter, Space
from .syntax import Call, Name, Operation, Tree, walk

TYPED = "density"


@dataclass(frozen=True)
class Named:
    """A family with its arguments in the order of `convention`, which is None for its own."""

    family: Family
    convention: Convention | None
    arguments: tuple[tuple[Parameter, Tree], ...]
    bounds: tuple[Tree, ...]


@dataclass(frozen=True)
class Typed:
    kernel: Tree
    bounds: tuple[Tree, ...]


@dataclass(frozen=True)
class Mixed:
    parts: tuple[tuple[Tree, Named | Typed], ...]


Source = Named | Typed | Mixed


def resolve(law: Tree, vectors: frozenset[str]) -> Source:
    """`vectors` are the names known to be vectors or matrices, which make a Normal multivariate."""
    if isinstance(law, Call):
        return _single(law, vectors)
    terms = law.operands if isinstance(law, Operation) and law.sign == "+" else ()
    parts = []
    for term in terms:
        factors = term.operands if isinstance(term, Operation) and term.sign == "*" else ()
        calls = [factor for factor in factors if isinstance(factor, Call)]
        if not calls:
            break
        weight = Operation("*", tuple(factor for factor in factors if factor is not calls[-1]))
        parts.append((weight, _single(calls[-1], vectors)))
    if not parts or len(parts) < len(terms):
        raise InputError(
            "expected a distribution such as Beta(a, b), "
            "or a mixture such as 0.3*Beta(1, 4) + 0.7*Beta(4, 1)"
        )
    return Mixed(tuple(parts))


def _single(call: Call, vectors: frozenset[str]) -> Named | Typed:
    if call.name.lower() == TYPED:
        if len(call.arguments) != 3 or call.named or call.bounds:
            raise InputError("Density takes an expression and the two ends of its range")
        return Typed(call.arguments[0], call.arguments[1:])
    families = find(call.name)
    if not families:
        known = {family.name.lower(): family.name for family in FAMILIES} | {TYPED: "Density"}
        near = get_close_matches(call.name.lower(), known, n=1)
        hint = f" (did you mean {known[near[0]]}?)" if near else ""
        raise InputError(f"unknown distribution {call.name}{hint}")
    if any(_is_vector(node, vectors) for node in walk(call)):
        families = (
            tuple(f for f in families if f.parameters[-1].space is Space.DEFINITE) or families
        )
    for family in families:
        for convention in (None, *family.conventions):
            parameters = (convention or family).parameters
            if arguments := _assign(call, parameters):
                if family.ambiguous and not _says_which(call, arguments):
                    raise InputError(_ambiguity(family))
                return Named(family, convention, arguments, call.bounds)
    raise InputError(_usage(families[0]))


def _is_vector(node: Tree, vectors: frozenset[str]) -> bool:
    if isinstance(node, Name):
        return node.name in vectors and node.index is None
    return isinstance(node, Operation) and node.sign == "["


def _assign(call: Call, parameters: tuple[Parameter, ...]) -> tuple[tuple[Parameter, Tree], ...]:
    """Pair each parameter with its argument, or give nothing if they do not fit."""
    if len(call.arguments) + len(call.named) != len(parameters):
        return ()
    pairs = list(zip(parameters, call.arguments, strict=False))
    for parameter in parameters[len(pairs) :]:
        keys = (parameter.name, *parameter.aliases)
        pairs += [(parameter, value) for key, value in call.named if key in keys][:1]
    return tuple(pairs) if len(pairs) == len(parameters) else ()


def _says_which(call: Call, arguments: tuple[tuple[Parameter, Tree], ...]) -> bool:
    """Whether the spread, which comes last, is named, a square, or 1 and so the same either way."""
    parameter, spread = arguments[-1]
    if len(call.arguments) < len(arguments) or parameter.name == "df":
        return True
    factors = spread.operands if isinstance(spread, Operation) and spread.sign == "*" else (spread,)
    return spread == 1 or any(
        isinstance(f, Operation) and f.sign == "^" and f.operands[1] == Fraction(2) for f in factors
    )


def _ambiguity(family: Family) -> str:
    lasts = (way.parameters[-1] for way in (family, *family.conventions))
    keys = dict.fromkeys(min((p.name, *p.aliases[:1]), key=len) for p in lasts if p.name != "df")
    options = " or ".join(f"{key}=" for key in keys)
    return f"books disagree on the last argument of {family.name}, so name it with {options}"


def _usage(family: Family) -> str:
    lists = ([p.name for p in way.parameters] for way in (family, *family.conventions))
    distinct = {frozenset(names): names for names in reversed(list(lists))}
    forms = " or ".join(f"({', '.join(names)})" for names in reversed(distinct.values()))
    return f"{family.name} takes {forms}"
