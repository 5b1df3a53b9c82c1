"""LaTeX that needs only amsmath and amssymb, and that the checker reads back."""

import re
import unicodedata
from typing import Any

import sympy
from sympy import S
from sympy.core.alphabets import greeks

from ..algebra import size
from ..notation import ArgMax, Extreme, Pdf, SampleSum, multigamma
from .order import OPEN_ENDED
from .printer import Binding, Printed, Printer

_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_GREEK = {*greeks, *_CAPITALS.split(), "varepsilon", "vartheta", "varphi"} - {"omicron"}
_ACCENTS = {"bar": r"\bar", "hat": r"\hat", "new": r"\tilde"}
_CONSTANTS = {S.Pi: r"\pi", S.Infinity: r"\infty", S.Exp1: "e", S.EulerGamma: r"(-\psi(1))"}
_FUNCTIONS = {
    "gamma": r"\Gamma",
    "lowergamma": r"\gamma",
    "beta": r"\mathrm{B}",
    "atan": r"\arctan",
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "Max": r"\max",
    "Min": r"\min",
    "Determinant": r"\det",
    "Trace": r"\operatorname{tr}",
} | {name: f"\\{name}" for name in ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh")}
_TALL = (r"\frac", r"\sum", r"\prod", r"\int", r"\binom", r"\begin")
_SHORT_EXPONENT = 6


def _word(word: str) -> str:
    """One part of a name: a Greek letter, a Latin letter, digits, or a word."""
    if len(word) == 1 and (name := unicodedata.name(word, "")).startswith("GREEK"):
        letter = name.rpartition(" ")[2].lower().replace("lamda", "lambda")
        word = letter.capitalize() if word.isupper() else letter
    if word in _GREEK:
        return f"\\{word}"
    if not word.isascii():
        return rf"\text{{{word}}}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathit{{{word}}}"


class Tex(Printer):
    column = 0
    signs = {"<": "<", ">": ">", "==": "=", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"} | {
        "|": r"\mid",
        "~": r"\sim",
        "definite": r"\succ 0",
        "*": r" \, ",
        "T": r" \text{ truncated to } ",
    }

    def __init__(self) -> None:
        self._small = False
        self._in_arguments = False

    def small(self, node: Any) -> str:
        """The node as a superscript or a limit, where a simple fraction takes a slash."""
        before, self._small = self._small, True
        shown = self.show(node)
        self._small = before
        return shown

    def brackets(self, inside: str) -> str:
        return rf"\left({inside}\right)" if any(t in inside for t in _TALL) else f"({inside})"

    def symbol(self, name: str) -> str:
        name, _, index = name.removesuffix("]").partition("[")
        stem, *parts = re.findall(r"[^\W\d_]+|\d+", name) or ["u"]
        shown = _word(stem)
        for part in parts:
            shown = f"{_ACCENTS[part]}{{{shown}}}" if part in _ACCENTS else shown
        below = [_word(part) for part in parts if part not in _ACCENTS] + [index] * bool(index)
        return f"{shown}_{{{','.join(below)}}}" if below else shown

    def call(self, name: str, inside: str) -> str:
        return (name if name.startswith("\\") else rf"\mathrm{{{name}}}") + self.brackets(inside)

    def family(self, family: Any, parameters: tuple[Any, ...]) -> str:
        self._in_arguments = True
        shown = self.call(family.name, self.listed(parameters))
        self._in_arguments = False
        return shown

    def matrix(self, matrix: Any) -> str:
        if matrix.cols == 1 and self._in_arguments:
            return self.brackets(self.listed(matrix)) + r"^{\mathsf{T}}"
        rows = r" \\ ".join(" & ".join(map(self.show, row)) for row in matrix.tolist())
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"

    def product(self, factors: list[Any], apart: bool) -> Printed:
        if len(factors) == 1:
            return self.walk(factors[0])
        shown, last = "", len(factors) - 1
        for place, factor in enumerate(factors):
            piece = self.within(factor, Binding.OPEN if place == last else Binding.FRACTION)
            shown += (_between(factors[place - 1], factor, piece, apart) if place else "") + piece
        ends_open = self.walk(factors[-1])[1] is Binding.OPEN
        return shown, Binding.OPEN if ends_open else Binding.PRODUCT

    def fraction(self, top: list[Any], bottom: list[Any]) -> Printed:
        if self._small and len(top) == len(bottom) == 1 and top[0].is_Atom and bottom[0].is_Atom:
            return f"{self.show(top[0])}/{self.show(bottom[0])}", Binding.OPEN
        beside = [f for f in top if isinstance(f, (sympy.Integral, Pdf, *OPEN_ENDED)) or _long(f)]
        if (beside and len(top) > 1) or any(map(_long, beside)):
            above = [factor for factor in top if factor not in beside] or [S.One]
            after, binding = self.product(beside, apart=False)
            return f"{self.fraction(above, bottom)[0]} {after}", min(binding, Binding.PRODUCT)
        above, below = self.product(top, False)[0], self.product(bottom, False)[0]
        return rf"\frac{{{above}}}{{{below}}}", Binding.PRODUCT

    def power(self, base: Any, exponent: Any) -> Printed:
        if exponent == S.Half:
            return rf"\sqrt{{{self.show(base)}}}", Binding.POWER
        shown = self.within(base, Binding.ATOM)
        shown = self.brackets(shown) if isinstance(base, sympy.log) else shown
        return f"{shown}^{{{self.small(exponent)}}}", Binding.POWER

    def other(self, node: Any) -> Printed:
        if isinstance(node, (sympy.Integral, *OPEN_ENDED)):
            return self._operator(node)
        show, arguments = self.show, node.args
        match node:
            case sympy.exp() if not _long(node):
                return f"e^{{{self.small(arguments[0])}}}", Binding.POWER
            case sympy.exp():
                shown = self.call(r"\exp", show(arguments[0]))
            case sympy.Transpose():
                return self.within(node.arg, Binding.ATOM) + r"^{\mathsf{T}}", Binding.POWER
            case sympy.MatPow():
                return self.power(node.base, node.exp)
            case sympy.Identity():
                shown = f"I_{{{show(node.rows)}}}"
            case sympy.ZeroMatrix():
                shown = "0"
            case Pdf():
                name, at, *parameters = arguments
                shown = self.call(show(name), rf"{show(at)} \mid {self.listed(parameters)}")
            case sympy.factorial():
                return self.within(arguments[0], Binding.ATOM) + "!", Binding.POWER
            case sympy.binomial():
                shown = rf"\binom{{{show(arguments[0])}}}{{{show(arguments[1])}}}"
            case sympy.Abs():
                shown = rf"\left|{show(arguments[0])}\right|"
            case sympy.floor():
                shown = rf"\left\lfloor {show(arguments[0])} \right\rfloor"
            case sympy.betainc():
                shown = self.call("B", f"{show(arguments[3])}; {self.listed(arguments[:2])}")
            case sympy.polygamma():
                shown = self.call(r"\psi" + "'" * int(arguments[0]), show(arguments[1]))
            case sympy.besseli():
                shown = f"I_{{{show(arguments[0])}}}" + self.brackets(show(arguments[1]))
            case multigamma():
                shown = self.call(rf"\Gamma_{{{show(arguments[1])}}}", show(arguments[0]))
            case sympy.KroneckerDelta():
                shown = f"[{show(arguments[1])} = {show(arguments[0])}]"
            case _ if node in _CONSTANTS:
                shown = _CONSTANTS[node]
            case _:
                name = type(node).__name__
                spelt = _FUNCTIONS.get(name, rf"\operatorname{{{name}}}")
                shown = self.call(spelt, self.listed(arguments))
        return shown, Binding.ATOM

    def _operator(self, node: Any) -> Printed:
        show, small = self.show, self.small
        body = self.within(node.args[1 if isinstance(node, Extreme) else 0], Binding.OPEN)
        match node:
            case sympy.Integral():
                for variable, low, high in (limits.args for limits in node.limits):
                    ends = f"_{{{small(low)}}}^{{{small(high)}}}"
                    body = rf"\int{ends} {body} \,\mathrm{{d}}{show(variable)}"
                return body, Binding.PRODUCT
            case sympy.Sum() | sympy.Product():
                sign = r"\sum" if isinstance(node, sympy.Sum) else r"\prod"
                head = " ".join(
                    f"{sign}_{{{show(index)}={small(low)}}}^{{{small(high)}}}"
                    for index, low, high in reversed(node.limits)
                )
            case SampleSum():
                head = rf"\sum_{{{show(node.args[1])}=1}}^{{{small(node.args[2])}}}"
            case sympy.Derivative():
                order = "^{2}" * (len(node.variables) - 1)
                head = (
                    rf"\frac{{\mathrm{{d}}{order}}}{{\mathrm{{d}}{show(node.variables[0])}{order}}}"
                )
            case sympy.Limit():
                head = rf"\lim_{{{show(node.args[1])} \to {small(node.args[2])}}}"
            case Extreme():
                kind, _, index, count = node.args
                head = rf"\{show(kind)}_{{1 \le {show(index)} \le {show(count)}}}"
            case _:
                head = rf"\operatorname*{{arg\,max}}_{{{self._range(node)}}}"
        return f"{head} {body}", Binding.OPEN

    def _range(self, node: ArgMax) -> str:
        variable, low, high = map(self.small, node.args[1:])
        if node.args[2] is S.NegativeInfinity:
            return (
                rf"{variable} \in \mathbb{{R}}"
                if node.args[3] is S.Infinity
                else rf"{variable} \le {high}"
            )
        return (
            rf"{variable} \ge {low}"
            if node.args[3] is S.Infinity
            else rf"{low} \le {variable} \le {high}"
        )


def _long(factor: Any) -> bool:
    """Whether this is an exponential whose argument is too much for a superscript."""
    return isinstance(factor, sympy.exp) and size(factor.args[0]) > _SHORT_EXPONENT


def _between(before: Any, factor: Any, shown: str, apart: bool) -> str:
    """What separates two factors. A symbol right before a bracket would read as a call."""
    if isinstance(before, sympy.Mul) and not before.is_Matrix:
        return _between(sympy.Dummy(), factor, shown, apart)
    bracket = shown.startswith(("(", r"\left("))
    named = isinstance(before, sympy.Symbol | sympy.Indexed | sympy.MatrixSymbol) or before is S.Pi
    operator = isinstance(factor, (sympy.Integral, *OPEN_ENDED))
    if shown[0].isdigit() or (bracket and named) or (shown.startswith(r"\frac") and not operator):
        return r" \cdot "
    if isinstance(before, sympy.Integral):
        return r" \cdot "
    return r" \, " if apart and not operator else " "
