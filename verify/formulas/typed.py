"""Spells a typed formula such as `gamma(a + 1) = a*gamma(a)`, or a SymPy object, as LaTeX."""

import re
from typing import Any

from ...derive.errors import InputError
from ...derive.families import find
from . import notation as n

_TOKEN = re.compile(r"\d+\.?\d*(?:[eE][-+]?\d+)?|\.\d+|[^\W\d]\w*|\*\*|[<>=!:~]=|\S")
_WORD = re.compile(r"(?<![^\W\d])[A-Za-z]{2,4}(?![\w(])")
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "=", "~=": r"\approx", "~": r"\sim",
          "*": r"\cdot", "|": "|", "%": r"\%", "oo": r"\infty",
          "inf": r"\infty", "in": r"\in"}  # fmt: skip
_CALLS = {"gamma": r"\Gamma", "beta": "B", "Abs": r"\operatorname{abs}"}
_RANGED = {"integrate": r"\int", "Integral": r"\int", "sum": r"\sum", "Sum": r"\sum",
           "product": r"\prod", "Product": r"\prod"}  # fmt: skip
_MAX_DEPTH = 40


def as_latex(formula: Any) -> str:
    """Text with a backslash, a brace or a dollar sign is LaTeX already."""
    if not isinstance(formula, str):
        from sympy import latex

        return latex(formula, mul_symbol="dot")
    text = formula.strip()
    if re.search(r"[\\{}$]", text):
        return text.strip("$")
    alone = set(re.findall(r"(?<![^\W\d])[A-Za-z](?![^\W\d])", text))
    text = _WORD.sub(
        lambda m: (
            " ".join(m[0])
            if _is_product(m[0], alone, "*" in text and not (m[0][0] == "d" and "/d" in text))
            else m[0]
        ),
        text,
    )
    if not re.search(r"[^\W\d_]{2}|\*|[<>=!~]=|\^[-(]|\^\w[\w^]|\d[eE][-+]?\d|~|\w\[", text):
        return text
    tokens = _TOKEN.findall(text)[::-1]
    parts = [_run(tokens, 0)]
    while tokens:
        parts += [tokens.pop(), _run(tokens, 0)]
    return " ".join(parts).replace(" ,", ",")


def _is_product(word: str, alone: set[str], starred: bool) -> bool:
    """`2ab` beside `a` and `b` is a product, as any two letters are in text without a `*`."""
    known = word in n.FUNCTIONS or word in _SIGNS or word in n.MOMENTS or "\\" + word in n.GREEK
    return not known and (set(word) <= alone or (len(word) == 2 and not starred))


def _name(word: str) -> str:
    base, _, subscript = word.partition("_")
    if numbered := re.fullmatch(r"(\D+)(\d+)", base):
        base, subscript = numbered[1], subscript or numbered[2]
    if "\\" + base in n.GREEK:
        base = "\\" + base
    elif len(base) > 1:
        base = rf"\mathrm{{{base}}}"
    return f"{base}_{{{subscript}}}" if subscript else base


def _run(tokens: list[str], depth: int) -> str:
    """The LaTeX of the tokens up to a comma or a closing bracket."""
    parts = []
    while tokens and tokens[-1] not in ",)]":
        if tokens[-1] == "/" and parts:
            tokens.pop()
            parts.append("/ " + _power(tokens, depth))
        else:
            parts.append(_power(tokens, depth))
    return " ".join(parts)


def _power(tokens: list[str], depth: int) -> str:
    if depth > _MAX_DEPTH:
        raise InputError(f"the formula nests more than {_MAX_DEPTH} deep")
    base = _operand(tokens, depth) if tokens else ""
    if not tokens or tokens[-1] not in ("^", "**"):
        return base
    tokens.pop()
    base = f"({base})" if base.endswith(")") and not base.startswith("(") else base
    sign = tokens.pop() if tokens and tokens[-1] in "+-" else ""
    grouped = bool(tokens) and tokens[-1] == "("
    exponent = _power(tokens, depth + 1)
    whole = grouped and exponent.endswith(")") and exponent.count("(") == 1 and not sign
    return f"{base}^{{{exponent[1:-1] if whole else sign + exponent}}}"


def _arguments(tokens: list[str], depth: int) -> tuple[list[str], str]:
    arguments = [_run(tokens, depth + 1)]
    while tokens and tokens[-1] == ",":
        tokens.pop()
        arguments.append(_run(tokens, depth + 1))
    return arguments, tokens.pop() if tokens else ""


def _operand(tokens: list[str], depth: int) -> str:
    token = tokens.pop()
    if token in "([":
        arguments, closer = _arguments(tokens, depth)
        return token + ", ".join(arguments) + closer
    if token in _SIGNS:
        return _SIGNS[token]
    if scaled := re.fullmatch(r"([\d.]+)[eE]([-+]?\d+)", token):
        return rf"({scaled[1]} \cdot 10^{{{scaled[2]}}})"
    if not (token[0].isalpha() or token[0] == "_"):
        return token
    if tokens[-1:] == ["["] and token not in n.MOMENTS:
        tokens.pop()
        return f"{_name(token)}_{{{', '.join(_arguments(tokens, depth)[0])}}}"
    if tokens[-1:] != ["("]:
        return _name(token)
    tokens.pop()
    arguments, closer = _arguments(tokens, depth)
    if _RANGED.get(token) in (r"\sum", r"\prod") and len(arguments) == 1:
        return f"({_RANGED[token]}_{{i}} ({arguments[0]}))"
    if token in _RANGED and len(arguments) in (2, 4):
        ends = arguments[1:] if len(arguments) == 4 else arguments[1][1:-1].split(", ")
        if len(ends) == 3 and _RANGED[token] == r"\int":
            return rf"(\int_{{{ends[1]}}}^{{{ends[2]}}} {arguments[0]} \,\mathrm{{d}}{ends[0]})"
        if len(ends) == 3:
            return f"({_RANGED[token]}_{{{ends[0]} = {ends[1]}}}^{{{ends[2]}}} ({arguments[0]}))"
    if token == "diff" and len(arguments) == 2:
        return rf"(\frac{{\partial}}{{\partial {arguments[1]}}} ({arguments[0]}))"
    known = token in n.FUNCTIONS or token in n.MOMENTS or token in n.EXTREMES or find(token)
    head = _CALLS.get(token) or (
        rf"\operatorname{{{token}}}" if known and len(token) > 1 else _name(token)
    )
    head = _CALLS["gamma"] if token == "Gamma" and len(arguments) == 1 else head
    return f"{head}({', '.join(arguments)}{closer}"
