"""Text that prints as it was typed, in LaTeX and in Markdown."""

import re
import unicodedata

_TEX = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
}
_SIGNS = {
    **{"−": "-", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∝": r"\propto"},
    **{"∼": r"\sim", "∞": r"\infty", "∈": r"\in", "∑": r"\sum", "∏": r"\prod", "∫": r"\int"},
    **{"⇒": r"\Rightarrow", "∣": r"\mid", "∂": r"\partial", "′": "'", "ο": "o", "ς": r"\varsigma"},
    **{chr(0x2080 + digit): f"{{}}_{digit}" for digit in range(10)},
}
_HAN = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")


def escape_tex(text: str) -> str:
    """Also parts the pairs that TeX would join into a dash or a quotation mark."""
    return re.sub(r"([-,'])(?=\1)", r"\1{}", "".join(_TEX.get(c, c) for c in text))


def escape_markdown(text: str) -> str:
    """Brackets become character references, since `\\[` opens a formula in many renderers."""
    text = re.sub(r"[\\`*_{}<>#|~^$&@]", r"\\\g<0>", text)
    return text.replace("[", "&#91;").replace("]", "&#93;")


def borrowed_symbols(text: str) -> dict[str, str]:
    """The Greek letters and signs in a text, which the text font lacks, with their formulas."""
    symbols: dict[str, str] = {}
    for character in sorted(set(text)):
        name = unicodedata.name(character, "").split()[-1:]
        if character in _SIGNS:
            symbols[character] = _SIGNS[character]
        elif "α" <= character <= "ω":
            symbols[character] = "\\" + name[0].lower().replace("lamda", "lambda")
        elif character in "ΓΔΘΛΞΠΣΥΦΨΩ":
            symbols[character] = "\\" + name[0].title().replace("Lamda", "Lambda")
    return symbols


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None
