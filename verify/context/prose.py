"""Reads what the words around a symbol declare: its role, its shape, its moments, its law."""

import re

from ...derive.families import find
from ...derive.families.family import Family
from ..formulas.tree import HALF, ONE, TWO, Node, call, minus, sym
from . import cues
from .declarations import Declarations, definition_key, symbols_of
from .facts import Definition, Law, Trait, distribution, families
from .outline import Entry, Passage

_I = sym("i")
_SIZE = sym("n")


def _dimensions(passage: Passage | None) -> tuple[Node, ...]:
    """The sizes in `$n \\times p$` or `$n$-dimensional`."""
    node = passage.lone if passage else None
    if passage is None or node is None:
        return ()
    if cues.DIMENSIONAL.match(passage.right):
        return (node, ONE)
    crossed = any(token.text == r"\times" for token in passage.entries[0].formula.tokens)
    return node.children if crossed and node.op == "mul" and len(node.args) == 2 else ()


def _subjects(passage: Passage | None) -> list[Node]:
    if passage is None or not passage.entries or _dimensions(passage):
        return []
    sides = [side.node for side in passage.entries[0].statement.sides]
    if len(sides) == 3 and sides[0] is not None and not sides[0].free:
        sides = sides[1:]
    if sides[0] is not None and sides[0].op == "given":
        return symbols_of(sides[0].args[0])
    return symbols_of(sides[0]) if sides[0] is not None else []


def _described_before(passage: Passage) -> tuple[str, tuple[Node, ...]]:
    for _ in range(6):
        if not (cues.LIST_GAP.fullmatch(passage.left) and _subjects(passage.previous)):
            break
        assert passage.previous is not None
        passage = passage.previous
    words = cues.SENTENCE_END.split(passage.left[-120:])[-1]
    phrase = cues.PHRASE_START.split(words)[-1]
    sizes = _dimensions(passage.previous) if phrase == passage.left else ()
    if sizes and passage.previous is not None:
        phrase = cues.PHRASE_START.split(passage.previous.left[-60:])[-1] + phrase
    return " ".join(phrase.split()[-6:]), sizes


def _described_after(passage: Passage) -> tuple[str, tuple[Node, ...]]:
    for _ in range(6):
        if not (cues.LIST_GAP.fullmatch(passage.right) and _subjects(passage.next)):
            break
        assert passage.next is not None
        passage = passage.next
    copula = cues.COPULA.match(passage.right)
    if not copula:
        return "", ()
    words = passage.right[copula.end() :]
    if "," in copula[0] and (passage.lone is None or re.match(r"[^,.]* (is|are)\b", words)):
        return "", ()
    sizes = _dimensions(passage.next) if not cues.PHRASE_START.search(words) else ()
    if sizes and passage.next is not None:
        words += passage.next.right
    words = cues.SENTENCE_END.split(words[:160])[0]
    return " ".join(cues.PHRASE_START.split(words)[0].split()), sizes


def _in_order(family: Family, said: dict[str, Node | None]) -> tuple[Node, ...]:
    """The parameters that words have named, in the order of the convention that has those names."""
    values = [value for value in said.values() if value is not None]
    if len(values) == len(family.parameters) == 1:
        return tuple(values)
    words = {"sd" if "deviation" in word else word: value for word, value in said.items()}
    for way in (family, *family.conventions):
        found = [words.get(parameter.name) for parameter in way.parameters]
        if len(found) == len(words) and all(found):
            return tuple(value for value in found if value is not None)
    return ()


class ProseReader:
    def __init__(self, declarations: Declarations) -> None:
        self.declare = declarations
        self.facts = declarations.facts

    def file(self, passage: Passage) -> None:
        self._particular(passage)
        subjects = _subjects(passage)
        if not subjects or passage.entries[0].formula.display:
            return
        entry = passage.entries[0]
        descriptions = [_described_before(passage), _described_after(passage)]
        for words, sizes in descriptions:
            roles = [role for role, cue in cues.ROLES.items() if cue.search(words)]
            if "integer" in roles and "real" in roles:
                roles.remove("integer")
            if sizes and "matrix" not in roles:
                roles.append("vector" if ONE in sizes else "matrix")
            for symbol in subjects:
                for role in roles:
                    self.declare.trait(entry, symbol, role, *sizes * (role in ("matrix", "vector")))
                self._statistic(entry, symbol, roles)
        if passage.lone is None:
            return
        if cues.COUNTED.match(passage.right):
            self.declare.trait(entry, subjects[0], "integer")
        self._moment(passage, passage.lone)
        self._law(passage, passage.lone)
        self._law_in_words(passage)
        self._total(passage, subjects[0])

    def _particular(self, passage: Passage) -> None:
        """`Beta(2, 5)` alone, after a law `Beta(a, b)`, gives values to a and b."""
        node, entry = passage.lone, passage.entries[:1]
        if node is None or node.op != "call" or node.free or not families(node):
            return
        for law in self.facts.near(Law, "any", entry[0]):
            general = law.distribution.args[1].children
            alike = families(law.distribution) == families(node) and len(general) == len(
                node.args[1].args
            )
            if (
                alike
                and all(part.op == "sym" for part in general)
                and law.entry.index < entry[0].index
            ):
                for symbol, value in zip(general, node.args[1].children, strict=True):
                    self._guess(entry[0], symbol, value)
                return

    def _guess(self, entry: Entry, target: Node, value: Node) -> None:
        self.facts.add(Definition(entry, target, value, 1, doubtful=True), definition_key(target))

    def _statistic(self, entry: Entry, symbol: Node, roles: list[str]) -> None:
        """A sample variance `s_x^2` or covariance `s_{xy}`, over n - 1 or over n."""
        names = [index.name for index in symbol.children]
        if "sample_variance" in roles and len(names) == 1:
            names *= 2
        elif "sample_covariance" not in roles or len(names) != 2:
            return
        centred = [minus(sym(name, _I), sym(rf"\bar{{{name}}}")) for name in names]
        total = Node("sum", _I, Node("mul", *centred), ONE, _SIZE)
        divisors = Node("either", "the divisor of a sample variance", minus(_SIZE, ONE), _SIZE)
        value = Node("div", total, divisors)
        self._guess(entry, symbol, Node("pow", value, HALF) if names[0] == names[1] else value)

    def _sentence_so_far(self, passage: Passage) -> list[Passage]:
        found, earlier = [], passage.previous
        while earlier is not None and earlier.sentence == passage.sentence and len(found) < 12:
            found.append(earlier)
            earlier = earlier.previous
        return found

    def _moment(self, passage: Passage, node: Node) -> None:
        """ "X has mean m and variance v" defines m and v, unless X has a named distribution."""
        moment = next(
            (name for name, cue in cues.MOMENTS.items() if cue.search(passage.left)), None
        )
        if moment is None:
            return
        entry = passage.entries[0]
        for subject in (s for p in self._sentence_so_far(passage) for s in _subjects(p)):
            roles = {trait.role for trait in self.facts.near(Trait, subject.name, entry)}
            if "random" in roles or subject.name in "XYZ":
                if self.facts.near(Law, "any", entry):
                    return
                subject = sym(subject.name, ONE) if subject.children else subject
                value = call(sym(moment), subject)
                if node.op == "pow" and node.args[1] is TWO:
                    node, value = node.args[0], Node("pow", value, HALF)
                if node.op == "sym" and not subject.children:
                    self._guess(entry, node, value)
                return

    def _law(self, passage: Passage, node: Node) -> None:
        """ "x_1, ..., x_n are i.i.d. Exp(rate)", with the distribution as a formula of its own."""
        other = passage.next.lone if passage.next else None
        law = distribution(other) if other is not None and "call" in other.ops else None
        if law is None or not families(law) or not cues.said("distributed", passage.right):
            return
        given = node.args[1].children if node.op == "given" else ()
        for variable in _subjects(passage):
            self.declare.trait(passage.entries[0], variable, "random")
            self.declare.law(passage.entries[0], variable, given, law)

    def _law_in_words(self, passage: Passage) -> None:
        """ "X is Gamma with shape a and rate b", or "X is uniform(0, b)"."""
        match = cues.LAW_IN_WORDS.match(passage.right)
        named = find(match["family"]) if match and len(match["family"]) > 3 else ()
        if not match or not named or passage.next is None or passage.next.lone is None:
            return
        arguments, later = passage.next.lone.children, passage.next
        if match["first"]:
            said = {match["first"].lower(): later.lone}
            while (
                later.next
                and later.next.lone
                and (more := cues.NEXT_PARAMETER.fullmatch(later.right))
            ):
                later = later.next
                said[more[1].lower()] = later.lone
            arguments = _in_order(named[0], said)
        elif passage.next.lone.op not in ("interval", "list"):
            return
        for variable in _subjects(passage) if arguments else ():
            self.declare.trait(passage.entries[0], variable, "random")
            self.declare.law(passage.entries[0], variable, (), call(sym(named[0].name), *arguments))

    def _total(self, passage: Passage, symbol: Node) -> None:
        """ "the counts add up to s" and "s heads" make s the sum of the sample."""
        successes = cues.said("successes", passage.right)
        if symbol.children or not (successes or cues.said("total", passage.left)):
            return
        entry = passage.entries[0]
        laws = [law for law in self.facts.near(Law, "any", entry) if law.variable.children]
        name = laws[0].variable.name if laws else self._sample_in_words(passage)
        if name and (not successes or families(laws[0].distribution)[0].name == "Bernoulli"):
            self._guess(entry, symbol, Node("sum", _I, sym(name, _I), ONE, _SIZE))

    def _sample_in_words(self, passage: Passage) -> str:
        """Declare the sample of "n independent Poisson counts with mean m", and name it."""
        previous = passage.previous
        if previous is None or previous.lone is None or not cues.said("total", passage.left):
            return ""
        named = [
            family for word in cues.FAMILY_WORD.findall(previous.left) for family in find(word)
        ]
        size = previous.previous.lone if previous.previous else None
        if len(named) != 1 or len(named[0].parameters) != 1 or size is not _SIZE:
            return ""
        if named[0].conventions:
            return ""
        law = call(sym(named[0].name), previous.lone)
        self.declare.law(previous.entries[0], sym("x", _I), (), law)
        return "x"
