"""Plain text, close to the model language."""

from typing import Any

import sympy
from sympy import S

from ..notation import ArgMax, Extreme, Pdf, SampleSum
from .printer import Binding, Printed, Printer

_NAMES = {
    "beta": "B",
    "Abs": "abs",
    "Max": "max",
    "Min": "min",
    "Determinant": "det",
    "Trace": "tr",
}
_CONSTANTS = {S.Pi: "pi", S.Infinity: "oo", S.Exp1: "exp(1)", S.EulerGamma: "EulerGamma"}


class Plain(Printer):
    column = 1
    signs = {"==": "=", "T": " T", "definite": "positive definite", "*": "*"} | {
        s: s for s in ("<", "<=", ">", ">=", "!=", "|", "~")
    }

    def brackets(self, inside: str) -> str:
        return f"({inside})"

    def symbol(self, name: str) -> str:
        return name

    def call(self, name: str, inside: str) -> str:
        return f"{name}({inside})"

    def family(self, family: Any, parameters: tuple[Any, ...]) -> str:
        """With the last argument named where books disagree on it: `Normal(0, variance=4)`."""
        shown = [self.show(parameter) for parameter in parameters]
        last = family.parameters[-1].name
        if len(shown) > 1 and (family.ambiguous or family.convention == last):
            shown[-1] = f"{last}={shown[-1]}"
        return self.call(family.name, ", ".join(shown))

    def matrix(self, matrix: Any) -> str:
        if matrix.cols == 1:
            return f"[{self.listed(matrix)}]"
        return "[" + ", ".join(f"[{self.listed(row)}]" for row in matrix.tolist()) + "]"

    def product(self, factors: list[Any], apart: bool) -> Printed:
        if len(factors) == 1:
            return self.walk(factors[0])
        shown = [self.within(f, Binding.FRACTION if apart else Binding.PRODUCT) for f in factors]
        return (
            (" * ".join(shown), Binding.FRACTION) if apart else ("*".join(shown), Binding.PRODUCT)
        )

    def fraction(self, top: list[Any], bottom: list[Any]) -> Printed:
        (above, upper), (below, lower) = self.product(top, False), self.product(bottom, False)
        above = above if upper >= Binding.PRODUCT else self.brackets(above)
        below = below if lower >= Binding.POWER else self.brackets(below)
        return f"{above}/{below}", Binding.FRACTION

    def power(self, base: Any, exponent: Any) -> Printed:
        if exponent == S.Half:
            return self.call("sqrt", self.show(base)), Binding.ATOM
        shown = f"{self.within(base, Binding.ATOM)}^{self.within(exponent, Binding.ATOM)}"
        return shown, Binding.POWER

    def other(self, node: Any) -> Printed:
        show = self.show
        match node:
            case sympy.Transpose():
                return self.within(node.arg, Binding.ATOM) + "'", Binding.POWER
            case sympy.Inverse():
                shown = self.call("inv", show(node.arg))
            case sympy.MatPow():
                return self.power(*node.args)
            case sympy.Identity():
                shown = "I"
            case sympy.ZeroMatrix():
                shown = "0"
            case Pdf():
                name, at, *parameters = node.args
                shown = self.call(show(name), f"{show(at)} | {self.listed(parameters)}")
            case sympy.Integral() | sympy.Sum() | sympy.Product():
                ranges = [self._range(*limits.args) for limits in node.args[1:]]
                name = type(node).__name__.lower()
                shown = self.call(name, ", ".join([show(node.function), *ranges]))
            case SampleSum():
                term, index, count = node.args
                shown = self.call("sum", f"{show(term)}, {self._range(index, 1, count)}")
            case sympy.KroneckerDelta():
                shown = f"[{show(node.args[1])} = {show(node.args[0])}]"
            case sympy.besseli() if node.args[0] == 0:
                shown = self.call("I0", show(node.args[1]))
            case ArgMax():
                shown = self.call("argmax", f"{show(node.args[0])}, {self._range(*node.args[1:])}")
            case Extreme():
                kind, term, index, count = node.args
                shown = self.call(show(kind), f"{show(term)}, {self._range(index, 1, count)}")
            case sympy.Derivative():
                name = show(node.variables[0])
                sign = f"d/d{name}" if len(node.variables) == 1 else f"d^2/d{name}^2"
                shown = f"{sign} [{show(node.expr)}]"
            case sympy.Limit():
                term, variable, end, _ = node.args
                shown = self.call("limit", f"{show(term)}, {show(variable)} -> {show(end)}")
            case sympy.betainc():
                shown = self.call("B", f"{show(node.args[3])}; {self.listed(node.args[:2])}")
            case sympy.polygamma() if node.args[0] == 0:
                shown = self.call("digamma", show(node.args[1]))
            case _ if node in _CONSTANTS:
                shown = _CONSTANTS[node]
            case _:
                name = type(node).__name__
                shown = self.call(_NAMES.get(name, name), self.listed(node.args))
        return shown, Binding.ATOM

    def _range(self, variable: Any, low: Any, high: Any) -> str:
        return f"{self.show(variable)} = {self.show(low)}..{self.show(high)}"
