"""The parser's operands: numbers, symbols with their scripts, and brackets."""

from fractions import Fraction

from . import notation as n
from .cursor import MAX_DEPTH
from .grammar import HOLE, PREFIX, is_symbol
from .operators import DIFFERENTIALS, Operators
from .tree import (
    DOTS,
    HALF,
    INF,
    ONE,
    Node,
    Unreadable,
    call,
    constant,
    items,
    num,
    sym,
)

MAX_DIGITS = 400
_TRANSPOSES = (['"T'], [r"\top"], ["T"], ['"t'], [r"\mathbf{T}"])
_MARKS = {r"\cdot": "^*", r"\star": "^*", r"\prime": "'", r"\dagger": r"^\dagger", "+": "^+",
          "-": "^-", r"\circ": r"^\circ"}  # fmt: skip


class Primaries(Operators):
    def primary(self) -> Node:
        self.depth += 1
        if self.depth > 3 * MAX_DEPTH:
            raise Unreadable(f"brackets nested more than {MAX_DEPTH} deep")
        node = self._primary()
        self.depth -= 1
        return node

    def _primary(self) -> Node:
        text = self.next
        word = text[1:] if text.startswith('"') else ""
        if text in "0123456789" or (text == "." and self.ahead(1).isdigit()):
            return self._number()
        if word in n.FUNCTIONS:
            return self._function(n.FUNCTIONS[self.take()[1:]])
        if word in n.EXTREMES or word == "lim":
            return self._extreme(self.take()[1:])
        if text in DIFFERENTIALS and (derivative := self._slashed_derivative()):
            return derivative
        if text == '"d':
            raise Unreadable("a differential outside an integral or a fraction")
        if is_symbol(text):
            return self._symbol()
        if text in n.BRACKETS:
            return self._bracket()
        if text in ("|", r"\|"):
            return self._bars()
        if text.startswith(r"\begin:"):
            return self._table(self.take().removeprefix(r"\begin:"))
        return self._command(self.take())

    def _command(self, text: str) -> Node:
        match text.removeprefix("\\"):
            case "frac":
                return self._fraction()
            case "binom":
                return Node("binom", self.argument(), self.argument())
            case "sqrt":
                root = Node("div", ONE, self.bracketed()) if self.next == "[" else HALF
                return Node("pow", self.argument(), root)
            case "infty":
                return INF
            case "dots":
                return DOTS
            case "bullet":
                return sym(r"\cdot")
            case "neg":
                return Node("not", self.primary())
            case "sum" | "prod":
                return self._big_operator(text[1:])
            case "int" | "iint" | "iiint":
                return self._integral(text.count("i"))
            case "nabla":
                variable, order = self._limits()
                return Node(PREFIX, Node("diff", variable, HOLE, order or ONE))
        return self._refuse_last()

    def _number(self) -> Node:
        start, digits = self.at, ""
        while (self.next and self.next in "0123456789") or (
            self.next == "." and "." not in digits and self.ahead(1) in tuple("0123456789")
        ):
            digits += self.take()
        if not digits or len(digits) > MAX_DIGITS:
            raise (
                Unreadable(f"a number of more than {MAX_DIGITS} digits")
                if digits
                else self.refuse()
            )
        if self.next == "." and self.ahead(1).isdigit():
            raise Unreadable("a number with two decimal points")
        if self.next in ("e", "E") and self.ahead(1) in ("+", "-") and self.ahead(2).isdigit():
            if "." in digits:
                raise Unreadable("a number in e-notation")
        if self.next == "_" and digits in ("0", "1"):
            self.take()
            return sym(digits, *self._subscript()[1])
        places = len(digits.partition(".")[2]) if "." in digits else None
        cut = places is not None and self.skip(r"\dots")
        mixed = places is None and self.next == r"\frac" and self.texts[start - 1] != "^"
        if mixed and (node := self._mixed(num(int(digits)))):
            return node
        if self.skip(r"\%"):
            return Node("num", Fraction(digits) / 100, (places or 0) + 2, cut)
        return self.mark("number", start, Node("num", Fraction(digits), places, cut))

    def _mixed(self, whole: Node) -> Node | None:
        """`3\\frac12`, which is a product or three and a half."""
        resume, sites = self.at, len(self.sites)
        part = self.primary()
        value = constant(part)
        if value is not None and 0 < value < 1 and self.next not in ("^", "!"):
            return Node(
                "either", "mixed numbers", Node("mul", whole, part), Node("add", whole, part)
            )
        self.at = resume
        del self.sites[sites:]
        return None

    def argument(self) -> Node:
        """A group, or the one token that TeX would take in its place."""
        start = self.at
        if self.next == "{":
            outer, self.integrals = self.integrals, 0
            node = self.bracketed()
            self.integrals = outer
            return self.mark("group", start, node)
        if self.next in tuple("0123456789"):
            return self.mark("digit", start, num(int(self.take())))
        if is_symbol(self.next) and self.next not in n.ACCENTS:
            return self.mark("digit", start, sym(self.take().removeprefix('"')))
        return self.primary()

    def bracketed(self) -> Node:
        opener = self.take()
        node = self._inside()
        self.expect(n.BRACKETS[opener])
        return node

    def _inside(self) -> Node:
        """What the bracket just opened holds, from `known` if the same tokens were read before."""
        end = self.closer(self.at - 1) if self.known is not None else 0
        key = (self.integrals > 0, *self.texts[self.at : end])
        if self.known is not None and key in self.known:
            self.at = end
            return self.known[key]
        outer, self.in_table = self.in_table, False
        node = self.contents()
        self.in_table = outer
        if self.known is not None and self.at == end:
            self.known[key] = node
        return node

    def _bracket(self) -> Node:
        opener = self.next
        if opener == "{" and self.ahead(1) == "}":
            self.at += 2
            return ONE
        if opener not in ("(", "["):
            inner = self.bracketed()
            if opener == r"\langle":
                under = self.argument() if self.skip("_") else None
                return call(sym("E", *items(under)), inner)
            if opener in (r"\lfloor", r"\lceil"):
                return Node("fn", opener[2:], inner)
            if opener == r"\{" and (
                inner.op == "list" or (inner.op == "given" and "rel" in inner.ops)
            ):
                return Node("set", *items(inner))
            return Node({r"\lvert": "abs"}.get(opener, "paren"), inner)
        self.take()
        inner = self._inside()
        if self.next not in (")", "]"):
            self.expect(n.BRACKETS[opener])
        closer = self.take()
        if inner.op == "list" and len(inner.args) == 2:
            return Node("interval", *inner.args, opener + closer)
        if opener == "[" and self.next in ("_", "^") and (evaluated := self._evaluated(inner)):
            return evaluated
        return Node("paren", inner)

    def _evaluated(self, body: Node) -> Node | None:
        """`[F(x)]_a^b`, or `[f(x)]_{x=a}`."""
        resume = self.at
        if self.next == "^" and self.ahead(1) != "{" and self.ahead(2) != "_":
            return None
        try:
            lower, upper = self._limits()
        except Unreadable:
            lower = upper = None
        variable = None
        if lower is not None and lower.op == "rel" and lower.args[0] == "=":
            _, variable, lower = lower.args
        if upper is not None and upper.op == "rel":
            upper = upper.args[2]
        if lower is None or (upper is None and variable is None):
            self.at = resume
            return None
        return Node("at", variable, body, lower, upper)

    def _bars(self) -> Node:
        bar = self.take()
        double = bar == "|" and self.next == "|" and self.skip("|")
        outer, self.closing_bar = self.closing_bar, bar
        inner = self.expression()
        self.closing_bar = outer
        self.expect(bar)
        if double:
            self.expect(bar)
        if bar == "|" and not double:
            return Node("abs", inner)
        if self.skip("_") and (kind := self.argument()) not in (num(2), sym("F")):
            return call(sym("norm", kind), inner)
        return Node("norm", inner)

    def _symbol(self) -> Node:
        start, text = self.at, self.take()
        if text in n.ACCENTS:
            inner = self.argument()
            if inner.op != "sym":
                return call(sym(text), inner)
            name, indices = f"{text}{{{inner.name}}}", list(inner.children)
        else:
            name, indices = text.removeprefix('"'), []
            if name == r"\Delta" and is_symbol(self.next):
                changed = self._symbol()
                return sym(rf"\Delta {changed.name}", *changed.children)
        self.mark("name", start, sym(name))
        power = None
        while self.next in ("_", "^", "'"):
            if self.skip("'"):
                name += "'"
            elif self.skip("_"):
                label, more = self._subscript()
                name, indices = name + label, indices + more
            else:
                self.take()
                name, indices, power = self._superscript(name, indices, power)
        node = self.mark("symbol", start, sym(name, *indices))
        if power is not None:
            return (
                _transposed(node, power.args[0]) if power.op == "hole" else Node("pow", node, power)
            )
        if name in n.MOMENTS and text.startswith('"') and is_symbol(self.next) and name != "V":
            return Node(PREFIX, call(node, HOLE))
        return node

    def _subscript(self) -> tuple[str, list[Node]]:
        """A label that joins the name, as in `\\theta_{MAP}`, or indices."""
        texts = self.group_texts()
        texts = [text for text in texts if text not in ("{", "}")]
        word = "".join(text.removeprefix('"') for text in texts)
        letters = all(len(text) == 1 and text.isalpha() for text in texts)
        named = any(text[:1] in '"~' and len(text) > 2 for text in texts) and "(" not in texts
        if (
            named
            or word in ("+", "-")
            or (letters and len(word) > 2 and set(word) - set("ijklmnt"))
        ):
            self.skip_group()
            return rf"_{{\mathrm{{{word.removeprefix('~')}}}}}", []
        simple = [t for t in texts if t != ","]
        if not word.isdigit() and all(
            t.isdigit() or t in (r"\bullet", r"\cdot") or (is_symbol(t) and t not in n.ACCENTS)
            for t in simple
        ):
            self.skip_group()
            marks = {r"\bullet": r"\cdot"}
            return "", [
                num(int(t)) if t.isdecimal() else sym(marks.get(t, t.removeprefix('"')))
                for t in simple
            ]
        indices = self.argument()
        return "", [] if indices.op == "given" and indices.args[0] is ONE else list(items(indices))

    def _superscript(
        self, name: str, indices: list[Node], power: Node | None
    ) -> tuple[str, list[Node], Node | None]:
        texts = self.group_texts()
        if texts and all(text in _MARKS for text in texts):
            self.skip_group()
            return name + "".join(_MARKS[text] for text in texts), indices, power
        if len(texts) == 2 and texts[0] in (r"\cdot", r"\star", r"\prime") and texts[1].isdecimal():
            self.skip_group()
            return name + _MARKS[texts[0]], indices, num(int(texts[1]))
        if len(texts) == 1 and texts[0].startswith('"') and len(texts[0]) > 2:
            self.skip_group()
            return rf"{name}^{{\mathrm{{{texts[0][1:]}}}}}", indices, power
        if texts in _TRANSPOSES:
            self.skip_group()
            return name, indices, Node("hole", texts[0])
        exponent = self.argument()
        short = exponent.op == "paren" and exponent.size <= 4 and name != "e"
        if short and (exponent.size == 2 or exponent.names <= set("ijkltsm")):
            return name + "^{()}", [*indices, *items(exponent.args[0])], power
        return name, indices, exponent

    def scripts(self, node: Node) -> Node:
        """Powers, transposes and factorials after an operand."""
        while True:
            if self.skip("!"):
                node = Node("fn", "fact2", node) if self.skip("!") else Node("fact", node)
            elif self.skip("'"):
                node = Node("transpose", node)
            elif self.skip("^"):
                texts = self.group_texts()
                if texts in _TRANSPOSES or texts == [r"\prime"]:
                    self.skip_group()
                    node = _transposed(node, texts[0])
                elif texts[:1] == ["-"] and texts[1:] in _TRANSPOSES:
                    self.skip_group()
                    node = Node("transpose", Node("pow", node, Node("neg", ONE)))
                else:
                    node = Node("pow", node, self.argument())
                    if node.args[0].op == "num" and node.args[1].op == "paren" and len(texts) == 3:
                        raise Unreadable("a superscript in brackets, which may not be a power")
            elif self.next == "_" and node.op == "paren":
                self.take()
                label, indices = self._subscript()
                inner = node.args[0]
                if inner.op == "sym":
                    node = sym(inner.name + label, *inner.children, *indices)
                elif label:
                    raise Unreadable("a label on a bracket")
                else:
                    node = Node("fn", "entry", inner, *indices)
            elif self.next == "|" and self.ahead(1) == "_" and not self.closing_bar:
                self.take()
                if not (evaluated := self._evaluated(node)) or node.op != "paren":
                    raise Unreadable("an evaluation bar without \\left.")
                node = evaluated
            else:
                return node

    def opens_arguments(self, head: Node) -> bool:
        if self.next == "{" and self.ahead(1) in ("(", "[") and head.name in n.MOMENTS:
            return True
        evaluated = self.next == "[" and self.texts[self.closer(self.at) + 1] == "_"
        return self.next in ("(", "[", r"\{") and not evaluated

    def applied(self, head: Node, inner: Node) -> Node:
        if inner.op == "paren":
            inner = inner.args[0]
        if inner.op == "given":
            return call(head, *items(inner.args[0]), given=inner.args[1].children)
        return call(head, *items(inner))


def _transposed(node: Node, mark: str) -> Node:
    """A plain T above a symbol may also be a power."""
    transposed = Node("transpose", node)
    return (
        Node("either", "T", transposed, Node("pow", node, sym("T"))) if mark == "T" else transposed
    )
