"""LaTeX formulas as MathML that a browser typesets with no script and no network.

latex2mathml builds the tree. Its own serialiser copies `\\text{<script>}` and `\\href` through as
markup, so the tree is written out here, from a list of allowed attributes and with all text
escaped. On the way it is brought down to MathML Core, the part that Chromium implements.
"""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

LONGEST = 20_000

STYLE = Markup("""\
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
mtd { padding: .2em .35em; }
mtd[columnalign=left] { text-align: left; text-align: -webkit-left; }
mtd[columnalign=right] { text-align: right; text-align: -webkit-right; }
""")
"""The CSS that a page needs beside this module's MathML."""

_ATTRIBUTES = frozenset(
    {"accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "lspace"}
    | {"mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel"}
    | {"stretchy", "width"}
)
_SPELLINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:operatorname\*?|mathrm|text)\{arg(?:\\[, ]|\s)*(max|min)\}", r"\\arg\1 "),
        (r"\\arg(?:\\[,!]|\s)*\\(max|min)(?![A-Za-z])", r"\\arg\1 "),
        (r"\\operatorname\*|\\mathrm(?=\{[A-Za-z]\})", r"\\operatorname"),
        (r"\\(begin|end)\{(?:aligned|align|eqnarray\*?|gathered)\}", r"\\\1{split}"),
        (r"\\(?:label|tag\*?)\{[^{}]*\}|\\(?:nonumber|notag)(?![A-Za-z])", ""),
        (r":=|\\coloneqq(?![A-Za-z])", "≔"),
        (r"\\sim(?![A-Za-z])", "∼"),
        (r"\\mathsf\{T\}", r"{\\top}"),
    )
)
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|[gex]?def|let|Declare)")
_SCRIPTED = ("msub", "msup", "msubsup")
_LIMITS = frozenset({"lim", "max", "min", "sup", "inf", "arg\u2009max", "arg\u2009min"})
_VARIANTS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "sans-serif": "SANS-SERIF"}
_THIN = "0.167em"


def to_mathml(latex: str, *, display: bool = False) -> Markup:
    """A `<math>` element for a formula without delimiters, safe whatever the formula holds.

    What cannot be converted comes back as its escaped source in `<code class="latex">`.
    """
    tree = to_tree(latex)
    if tree is None:
        return Markup('<code class="latex">{}</code>').format(latex)
    return Markup('<math display="{}" alttext="{}">{}</math>').format(
        "block" if display else "inline", latex, _children(tree)
    )


def to_text(latex: str) -> str:
    """A short formula, such as an axis label, as plain Unicode text."""
    tree = to_tree(latex)
    return latex if tree is None else _plain(tree)


@lru_cache(maxsize=4096)
def to_tree(latex: str) -> Element | None:
    """The MathML tree, which callers share and must not change; None if there is none."""
    # The library expands macro definitions with no bound on the result.
    if len(latex) > LONGEST or _DEFINITION.search(latex):
        return None
    for pattern, replacement in _SPELLINGS:
        latex = pattern.sub(replacement, latex)
    try:
        tree = convert_to_element(latex, display="block")
        for element in tree.iter():
            _mend_token(element)
        for element in reversed(list(tree.iter())):
            _mend_row(element)
    except Exception:  # The library's errors share no base class.
        return None
    unknown = any(re.match(r"\\[A-Za-z]|&$", e.text or "") for e in tree.iter("mi"))
    return None if unknown or _depth(tree) > 100 else tree


def _depth(tree: Element) -> int:
    level, depth = [tree], 0
    while level:
        level, depth = [child for element in level for child in element], depth + 1
    return depth


def _mend_token(element: Element) -> None:
    """Decode the library's character references, and give each token TeX's shape and spacing."""
    text = re.sub(r"&#x[0-9A-Fa-f]{1,6};", lambda m: html.unescape(m[0]), element.text or "")
    if variant := _VARIANTS.get(element.get("mathvariant", "")):
        text = "".join(_styled(character, variant) for character in text)
        del element.attrib["mathvariant"]
    element.text = text
    if element.tag == "mi" and text in ("∼", "≔", ":", ";"):
        element.tag = "mo"
    elif element.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        element.set("mathvariant", "normal")
    elif element.tag == "mo" and text in _LIMITS:
        element.attrib.update(movablelimits="true", lspace="0", rspace=_THIN)
    elif element.tag == "mo" and text.isascii() and text.isalpha():
        element.tag = "mi"
        element.attrib = {"mathvariant": "normal"} if len(text) == 1 else {}
    elif element.tag == "mo" and text in ("/", "|", "⊤", "!", ".", "…"):
        element.attrib.update(lspace="0", rspace="0")
    elif element.tag == "mo" and text == "^":
        element.text = "ˆ"
    elif element.tag == "mtable" and element.find("mtr/mtd[@columnalign='right']") is not None:
        element.set("displaystyle", "true")


def _styled(character: str, variant: str) -> str:
    """The character in one of Unicode's mathematical alphabets, which replace `mathvariant`."""
    name = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    for alphabet in (variant, variant.split()[0]):
        try:
            return unicodedata.lookup(f"MATHEMATICAL {alphabet} {name}")
        except KeyError:
            continue
    return character


def _mend_row(element: Element) -> None:
    """Join upright letters into a word, put limits below, and part a function from its argument."""
    children = list(element)
    if element.tag == "msub" and children[0].text in _LIMITS:
        element.tag = "munder"
    if element.tag not in ("mrow", "mtd", "mstyle"):
        return
    if len(children) > 1 and all(c.get("mathvariant") == "normal" for c in children):
        element.tag, element.text = "mi", "".join(c.text or "" for c in children)
        del element[:]
        return
    spaced = children[:1]
    for left, right in pairwise(children):
        if (_is_word(left) and not _is_operator(right)) or (_is_word(right) and _ends_term(left)):
            spaced.append(Element("mspace", width=_THIN))
        spaced.append(right)
    element[:] = spaced


def _is_word(element: Element) -> bool:
    base = element[0] if element.tag in _SCRIPTED and len(element) else element
    return base.tag == "mi" and len(base.text or "") > 1


def _is_operator(element: Element) -> bool:
    return element.tag in ("mo", "mspace") or element.find("mo[@form='prefix']") is not None


def _ends_term(element: Element) -> bool:
    return element.tag not in ("mo", "mspace") or element.text in (")", "]")


def _children(element: Element) -> Markup:
    return Markup().join(map(_markup, element))


def _markup(element: Element) -> Markup:
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.items()
        if name in _ATTRIBUTES
    )
    content = escape(element.text or "") + _children(element)
    return Markup("<{0}{1}>{2}</{0}>").format(element.tag, attributes, content)


def _plain(element: Element) -> str:
    parts = [_plain(child) for child in element]
    wrapped = [part if re.fullmatch(r"[\w.]*", part) else f"({part})" for part in parts]
    match element.tag, wrapped:
        case "mfrac", [top, bottom]:
            return f"{top}/{bottom}"
        case "msqrt", _:
            return "√" + "".join(wrapped)
        case "msub", [_, index]:
            return parts[0] + _script(index, "₀₁₂₃₄₅₆₇₈₉", "_")
        case "msup", [_, power]:
            return parts[0] + _script(power, "⁰¹²³⁴⁵⁶⁷⁸⁹", "^")
        case "mspace", _:
            return " "
        case "mo", _ if element.text in ("=", "∣", "∼", "≈", "≤", "≥", "<", ">", "+"):
            return f" {element.text} "
        case "mo", _ if element.text == ",":
            return ", "
    return (element.text or "") + "".join(parts)


def _script(text: str, digits: str, sign: str) -> str:
    return text.translate(str.maketrans("0123456789", digits)) if text.isdigit() else sign + text
