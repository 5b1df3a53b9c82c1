"""Works out which symbols are vectors or matrices, and their sizes.

Authors declare few shapes. The rest follow from use: what is transposed, added to a vector or
multiplied from the left by a matrix. Sizes are then unified along products and sums.
"""

from collections.abc import Callable, Iterable
from enum import Enum

from ..formulas import notation as n
from ..formulas.tree import MINUS_ONE, ONE, Node, num, sym, walk
from .facts import families, plain

Slot = tuple[object, ...]
FILLED = ("I", "0", "1")
"""Names of matrices whose entries are fixed."""


class Kind(Enum):
    SCALAR = "scalar"
    COLUMN = "column"
    ROW = "row"
    MATRIX = "matrix"


_TRANSPOSED = {Kind.COLUMN: Kind.ROW, Kind.ROW: Kind.COLUMN}
_PRODUCTS = {
    (Kind.ROW, Kind.COLUMN): Kind.SCALAR,
    (Kind.ROW, Kind.MATRIX): Kind.ROW,
    (Kind.MATRIX, Kind.COLUMN): Kind.COLUMN,
}
_THROUGH = {"neg": 0, "div": 0, "either": 1, "sum": 1, "int": 1, "lim": 1, "given": 0}


def slot(symbol: Node) -> Slot:
    """One key for `x_i` and `x_j`, but separate ones for `\\mu_0` and `\\mu_n`."""
    return (
        symbol.name,
        *("*" if index.names & n.INDEX_NAMES else index for index in symbol.children),
    )


def is_capital(name: str) -> bool:
    letters = plain(name).rpartition("{")[2].lstrip("\\")
    word = len(letters.rstrip("}")) > 1 and not name.startswith("\\") and letters[1].isalpha()
    return letters[:1].isupper() and not word


class Kinds:
    """The kind of each symbol in some statements, from declarations and then from use."""

    def __init__(self, chains: list[list[Node]], declared: dict[Slot, Kind]) -> None:
        self.of = dict(declared)
        for node in (node for chain in chains for node in chain):
            self._seed(node)
        self._members(chains)
        chains = [chain for chain in chains if any(self._may_matter(node) for node in chain)]
        for _ in range(4):
            known = len(self.of)
            for chain in chains:
                self._alike(chain)
            if len(self.of) == known:
                break

    def _members(self, chains: list[list[Node]]) -> None:
        """A vector's entries and their mean are numbers. A value is shaped as its variable."""
        for part in (part for chain in chains for node in chain for part in walk(node)):
            if part.op == "sym" and slot(part)[1:] == ("*", "*") and not is_capital(part.name):
                self.of.setdefault(slot(part), Kind.SCALAR)
            elif part.op == "sym" and slot(part)[1:] in ((), ("*",)):
                whole = part.name[5:-1] if part.name.startswith(r"\bar{") else part.name
                averaged = (
                    whole != part.name
                    and self.of.get((whole, "*")) is None
                    and "mathbf" not in whole
                )
                worded = part.name[:2].isalpha() and len(part.name) > 1
                member = (whole,) != slot(part) and self.of.get((whole,)) is Kind.COLUMN
                if member or averaged or worded or slot(part) == ("n",):
                    self.of.setdefault(slot(part), Kind.SCALAR)
            elif part.op == "call" and (pair := _variable_and_value(part)):
                if kind := self.of.get(slot(pair[0])):
                    self.of.setdefault(slot(pair[1]), kind)

    def _may_matter(self, node: Node) -> bool:
        return (
            "transpose" in node.ops
            or "matrix" in node.ops
            or any(kind is not Kind.SCALAR for kind in self.of.values())
        )

    def _seed(self, node: Node) -> None:
        for part in walk(node):
            if part.op == "sym" and (r"\mathbf" in part.name) and not part.children:
                self._force(part, None)
            elif part.op == "sym" and part.name == "I" and len(part.children) == 1:
                if part.args[1].op != "num":
                    self._force(part, Kind.MATRIX)
            elif part.op == "transpose":
                self._force(part.args[0], None, weak=True)
            elif part.op == "fn" and part.name in ("tr", "det", "kron", "vec"):
                for argument in part.children:
                    self._force(argument, Kind.MATRIX, weak=True)
            elif part.op == "abs" and part.args[0].name in (r"\Sigma", r"\Lambda"):
                self._force(part.args[0], Kind.MATRIX)
            for scalar in _scalars(part):
                if not is_capital(scalar.name) or part.op == "div" or scalar.name == "N":
                    self.of.setdefault(slot(scalar), Kind.SCALAR)

    def _force(self, node: Node, kind: Kind | None, weak: bool = False) -> None:
        """Note that a node is no scalar. A `weak` hint does not say which lower-case name is."""
        if node.op == "sym":
            natural = Kind.MATRIX if is_capital(node.name) else Kind.COLUMN
            if not (weak and kind is Kind.MATRIX and natural is Kind.COLUMN):
                self.of.setdefault(
                    slot(node), kind if kind in (Kind.COLUMN, Kind.MATRIX) else natural
                )
        elif node.op == "add":
            for term in node.children:
                self._force(term, kind, weak)
        elif node.op in _THROUGH:
            self._force(node.args[_THROUGH[node.op]], kind, weak)
        elif node.op == "pow" and (node.args[1] is MINUS_ONE or is_capital(node.args[0].name)):
            self._force(node.args[0], Kind.MATRIX, True)
        elif node.op == "call" and node.name == "E":
            self._force(node.args[1].args[0], kind, weak)
        elif node.op == "mul":
            for factor in node.children[:-1]:
                self._capitals(factor)
            last = node.args[-1]
            if kind is Kind.COLUMN and self.kind(node) is not Kind.COLUMN:
                self._force(last, kind)
            else:
                self._capitals(last)
                if self.kind(node) is Kind.SCALAR and "transpose" not in node.ops:
                    self._force(last, kind, weak)

    def _capitals(self, factor: Node) -> None:
        base = factor.args[0] if factor.op == "pow" else factor
        if base.op == "sym" and is_capital(base.name):
            self._force(base, Kind.MATRIX)
        elif base.op in ("add", "mul") and any(is_capital(name) for name in base.names):
            for part in base.children:
                self._capitals(part.args[0] if part.op == "neg" else part)

    def _alike(self, nodes: Iterable[Node]) -> Kind:
        nodes = list(nodes)
        kinds = [self.kind(node) for node in nodes]
        shared = next((kind for kind in kinds if kind is not Kind.SCALAR), Kind.SCALAR)
        for node, kind in zip(nodes, kinds, strict=True):
            if kind is Kind.SCALAR and shared in (Kind.COLUMN, Kind.MATRIX):
                if "transpose" not in node.ops:
                    self._force(node, shared, weak=True)
        return shared

    def kind(self, node: Node) -> Kind:
        op = node.op
        if op == "sym":
            filled = Kind.COLUMN if node.name in FILLED[1:] else Kind.SCALAR
            return self.of.get(slot(node), filled)
        if op == "add":
            return self._alike(node.children)
        if op == "mul":
            return self._product(node)
        kinds = [self.kind(child) for child in node.children[: 1 if op == "either" else None]]
        if op == "transpose" and node.args[0].op in ("list", "interval", "each"):
            return Kind.COLUMN
        if op == "transpose":
            return _TRANSPOSED.get(kinds[0], kinds[0])
        if op == "pow" or op in _THROUGH:
            return kinds[0] if op in ("pow", "either") else kinds[_THROUGH[op]]
        if op == "matrix":
            flat = all(len(row.args) == 1 or row.op == "each" for row in node.children)
            return Kind.COLUMN if flat else Kind.MATRIX
        if op == "call":
            return self._call(node)
        if op == "list" and len(kinds) == 1:
            return kinds[0]
        return Kind.MATRIX if op == "fn" and node.name in ("kron", "diag") else Kind.SCALAR

    def _call(self, node: Node) -> Kind:
        arguments = node.args[1].children
        moment = n.MOMENTS.get(node.name)
        if moment == "E":
            return self.kind(arguments[0])
        if moment in ("Var", "Cov"):
            return Kind.SCALAR if self.kind(arguments[0]) is Kind.SCALAR else Kind.MATRIX
        parameters = node.args[2].children or arguments
        if len(parameters) == 2 and any(f.name == "MultivariateNormal" for f in families(node)):
            vectors = [*arguments[: bool(node.args[2].args)], parameters[0]]
            if any(self.kind(part) is not Kind.SCALAR for part in (*vectors, parameters[1])):
                for vector in vectors:
                    self._force(vector, Kind.COLUMN)
                self._force(parameters[1], Kind.MATRIX, weak=True)
        return Kind.SCALAR

    def _product(self, node: Node) -> Kind:
        if any(self.kind(factor) is not Kind.SCALAR for factor in node.children):
            for factor in node.children:
                self._capitals(factor)
        result = Kind.SCALAR
        for factor in node.children:
            kind = self.kind(factor)
            waiting = result in (Kind.ROW, Kind.MATRIX) and kind is Kind.SCALAR
            if waiting and factor.op in ("sym", "add") and "transpose" not in factor.ops:
                self._force(factor, Kind.COLUMN)
                kind = self.kind(factor)
            if result is Kind.SCALAR:
                result = kind
            elif kind is not Kind.SCALAR:
                result = _PRODUCTS.get((result, kind), Kind.MATRIX)
        return result


def _variable_and_value(call: Node) -> tuple[Node, Node] | None:
    """`X` and `x` in `f_X(x)`."""
    named, values = call.args[0].children, call.args[1].children
    if (
        call.name in "fpFM"
        and len(named) == len(values) == 1
        and named[0].op == values[0].op == "sym"
    ):
        return named[0], values[0]
    return None


def _scalars(node: Node) -> list[Node]:
    """The symbols that stand where only a number can."""
    if node.op in ("div", "pow"):
        places = [node.args[1]]
        if node.op == "pow" and node.args[1] is not MINUS_ONE:
            places += [node.args[0]] * (not is_capital(node.args[0].name))
    elif node.op in ("fact", "sum", "prod"):
        places = list(node.children[2:] if node.op != "fact" else node.children)
    else:
        return []
    return [place for place in places if place.op == "sym"]


Size = tuple[object, object]


class Sizes:
    """Unifies the rows and columns of the symbols in some trees.

    A size that nothing declares is `n`, or `p` for the columns of a matrix that need not be square.
    """

    def __init__(self, kinds: Kinds, declared: Callable[[Node], tuple[Node, ...]]) -> None:
        self._kinds, self._declared = kinds, declared
        self._parent: dict[object, object] = {}
        self._sizes: dict[Slot, Size] = {}
        self.guessed: set[Slot] = set()

    def _find(self, size: object) -> object:
        while size in self._parent:
            size = self._parent[size]
        return size

    def _join(self, a: object, b: object) -> None:
        a, b = self._find(a), self._find(b)
        if a is not b and not (isinstance(a, Node) and isinstance(b, Node)):
            self._parent[b if isinstance(a, Node) else a] = a if isinstance(a, Node) else b

    def alike(self, nodes: Iterable[Node]) -> Size | None:
        sizes = [size for size in map(self._size, nodes) if size]
        for size in sizes[1:]:
            if (self._find(size[1]) is ONE) == (self._find(sizes[0][1]) is ONE):
                self._join(size[0], sizes[0][0])
                self._join(size[1], sizes[0][1])
        return sizes[0] if sizes else None

    def square(self, node: Node) -> Size | None:
        size = self._size(node)
        if size and ONE not in map(self._find, size):
            self._join(*size)
        return size

    def _symbol(self, node: Node) -> Size | None:
        kind = self._kinds.kind(node)
        if kind is Kind.SCALAR:
            return None
        if plain(node.name) in FILLED:
            rows = node.children[0] if node.children else object()
            columns = node.children[1:] or [rows if kind is Kind.MATRIX else ONE]
            return rows, columns[0]
        if slot(node) not in self._sizes:
            declared = [*self._declared(node), object(), object()]
            declared = [ONE, declared[1]] if kind is Kind.ROW else declared
            self._sizes[slot(node)] = declared[0], ONE if kind is Kind.COLUMN else declared[1]
        return self._sizes[slot(node)]

    def _size(self, node: Node) -> Size | None:
        op = node.op
        if op == "sym":
            return self._symbol(node)
        if op == "add":
            return self.alike(node.children)
        if op == "mul":
            return self._product(node)
        if op in ("abs", "pow") or (op == "fn" and node.name in ("tr", "det")):
            for exponent in node.children[1:]:
                self._size(exponent)
            size = self.square(node.children[0])
            return size if op == "pow" else None
        if op == "call":
            return self._call(node)
        if op == "matrix" and not any(self._size(c) for row in node.children for c in row.children):
            if not node.ops & {"each", "dots"}:
                return num(len(node.args)), num(len(node.args[0].args))
        sizes = [self._size(child) for child in node.children[: 1 if op == "either" else None]]
        if op == "transpose":
            return sizes[0] and (sizes[0][1], sizes[0][0])
        return sizes[_THROUGH[op] * (op != "either")] if op in _THROUGH else None

    def _call(self, node: Node) -> Size | None:
        arguments, given = node.args[1].children, node.args[2].children
        sizes = [self._size(part) for part in (*arguments, *given, *node.args[0].children)]
        moment = n.MOMENTS.get(node.name)
        if moment == "E":
            return sizes[0]
        if moment in ("Var", "Cov") and (first := sizes[0]) and (last := sizes[len(arguments) - 1]):
            return first[0], last[0]
        if pair := _variable_and_value(node):
            self.alike(pair)
        if families(node) and len(sizes) > 1:
            vectors = [size for size in sizes if size and self._find(size[1]) is ONE]
            matrices = [size for size in sizes if size and size not in vectors]
            for size in vectors + matrices[:1] if vectors else ():
                self._join(size[0], vectors[0][0])
            for size in matrices[:1] if vectors else ():
                self._join(*size)
        return None

    def _product(self, node: Node) -> Size | None:
        result = None
        for size in filter(None, map(self._size, node.children)):
            if result is not None:
                if ONE not in (self._find(result[1]), self._find(size[0])):
                    self._join(result[1], size[0])
                size = result[0], size[1]
            result = None if self._find(size[0]) is self._find(size[1]) is ONE else size
        return result

    def of(self, symbol: Node, default: Node) -> tuple[Node, Node]:
        """The rows and columns of a vector or matrix, as expressions."""
        size = self._symbol(symbol)
        assert size is not None
        for rows, columns in list(self._sizes.values()):
            rows, columns = self._find(rows), self._find(columns)
            if rows is not columns and not isinstance(columns, Node):
                self._parent[columns] = sym("r" if rows is sym("p") else "p")
        rows, columns = (self._find(side) for side in size)
        if not self._declared(symbol):
            self.guessed.add(slot(symbol))
        return (
            rows if isinstance(rows, Node) else default,
            columns if isinstance(columns, Node) else default,
        )
