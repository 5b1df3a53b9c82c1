"""Prints a tree as LaTeX that the parser reads back to the same value."""

from collections.abc import Iterable
from functools import lru_cache

from .tree import HALF, ONE, Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_LEVELS = {"add": _SUM, "neg": _SUM, "rel": _SUM, "and": _SUM, "or": _SUM, "list": _SUM,
           "mul": _PRODUCT, "pow": _POWER, "fact": _POWER, "transpose": _POWER}  # fmt: skip
_OPERATORS = ("sum", "prod", "int", "lim", "diff", "max", "min", "argmax", "argmin")
_COMMANDS = ("exp", "ln", "log", "sin", "cos", "tan", "det", "max", "min", "Gamma")


@lru_cache(maxsize=4096)
def latex(node: Node, level: int = _SUM) -> str:
    if node.op in ("either", "paren"):
        return latex(node.children[0], level)
    text = _print(node)
    own = _SUM if node.op in _OPERATORS else _LEVELS.get(node.op, _ATOM)
    return f"({text})" if own < level else text


def _joined(nodes: Iterable[Node], between: str = ", ", level: int = _SUM) -> str:
    return between.join(latex(node, level) for node in nodes)


def _number(node: Node) -> str:
    value, places, _ = node.args
    if value.denominator == 1:
        return str(value)
    if places is None:
        return rf"\frac{{{value.numerator}}}{{{value.denominator}}}"
    digits = str(int(value * 10**places)).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}"


def _symbol(node: Node) -> str:
    name = node.name
    if name[:2].isalpha() and len(name) > 1:
        name = rf"\mathrm{{{name}}}"
    if not node.children:
        return name
    if name.endswith("^{()}"):
        *indices, last = node.children
        return _symbol(Node("sym", name[:-5], *indices)) + f"^{{({latex(last)})}}"
    return f"{name}_{{{_joined(node.children, ',')}}}"


def _print(node: Node) -> str:
    args = node.args
    match node.op:
        case "num":
            return _number(node)
        case "sym":
            return _symbol(node)
        case "add":
            terms = [latex(t, _SUM if t.op == "neg" else _PRODUCT) for t in args]
            return " + ".join(terms).replace("+ -", "- ")
        case "neg":
            return "-" + latex(args[0], _PRODUCT)
        case "mul":
            plain = all(factor.op in ("sym", "pow") for factor in args[1:])
            plain = plain and not any(latex(f, _POWER)[:1] in "(0123456789" for f in args[1:])
            return _joined(args, " " if plain else r" \cdot ", _POWER)
        case "div" | "binom":
            command = "frac" if node.op == "div" else "binom"
            return rf"\{command}{{{latex(args[0])}}}{{{latex(args[1])}}}"
        case "pow" if args[1] is HALF:
            return rf"\sqrt{{{latex(args[0])}}}"
        case "pow":
            base = latex(args[0], _ATOM)
            return f"{f'({base})' if args[0].op in ('fn', 'div') else base}^{{{latex(args[1])}}}"
        case "fact":
            return latex(args[0], _ATOM) + "!"
        case "transpose":
            return latex(args[0], _ATOM) + r"^{\top}"
        case "abs":
            return rf"\lvert {latex(args[0])} \rvert"
        case "fn" if args[0] == "logbase":
            return rf"\log_{{{latex(args[2])}}}({latex(args[1])})"
        case "fn":
            name = f"\\{args[0]}" if args[0] in _COMMANDS else rf"\operatorname{{{args[0]}}}"
            return f"{name}({_joined(node.children)})"
        case "call":
            given = rf" \mid {latex(args[2])}" if args[2].args else ""
            return f"{latex(args[0])}({latex(args[1])}{given})"
        case "rel":
            return f"{latex(args[1])} {args[0]} {latex(args[2])}"
        case "inf":
            return r"\infty"
        case "list" | "and":
            return _joined(args)
    return _operator(node)


def _operator(node: Node) -> str:
    if node.op not in _OPERATORS or node.args[0] is None:
        return rf"\operatorname{{{node.op}}}({_joined(node.children)})"
    variable, body, *limits = (latex(a, _PRODUCT) if type(a) is Node else "" for a in node.args)
    if node.op == "diff":
        order = "" if node.args[2] is ONE else f"^{{{limits[0]}}}"
        return rf"\frac{{\partial{order}}}{{\partial {variable}{order}}} {body}"
    if node.op == "int":
        ends = f"_{{{limits[0]}}}^{{{limits[1]}}}" if limits[1] else ""
        return rf"\int{ends} {body} \,\mathrm{{d}}{variable}"
    if node.op in ("sum", "prod") and limits[1]:
        return rf"\{node.op}_{{{variable}={limits[0]}}}^{{{limits[1]}}} {body}"
    below = rf"{variable} \to {limits[0]}" if node.op == "lim" else variable
    return "\\" + node.op.replace("arg", "arg\\") + f"_{{{below}}} {body}"
