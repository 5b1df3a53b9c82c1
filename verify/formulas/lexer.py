"""Strips a formula's typography, leaving one token for each thing that carries meaning.

A name of several letters becomes one token that starts with `"`, and words that join statements,
such as `\\text{ for all }`, one that starts with `~`. An environment's ends become `\\begin:name`
and `\\end`. Each token keeps the span of the source that it stands for.
"""

import re
from collections.abc import Sequence

from ...derive.families import find
from ..documents.model import Token
from . import notation as n

_JOINING = re.compile(
    r"[(\s,;.]*($|(if|iff|for|and|or|where|with|when|whenever|otherwise|else|as|since|by|so|then|"
    r"thus|hence|because|such that|s\.t\.|subject to|given|against|vs|versus|i\.e\.|independent|"
    r"is|are|in|using|from|under|provided|implies|gives|at|on|to)\b|其中|当|當|若|如果|且|其他|否则|否則|或)",
    re.IGNORECASE,
)
_NAMES = {*n.FUNCTIONS, *n.EXTREMES, *n.MOMENTS, "Pr", "Prob", "KL", "lim", "const"}
_ACRONYMS = re.compile(r"RSS|TSS|ESS|SS[ERTB]|R?MSE|[ABD]IC|MAP|MLE|ELBO|BF")
_JOINED = {
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("=", "="): "=",
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    (r"\not", "="): r"\ne",
    (r"\not", r"\in"): r"\notin",
    ('"arg', '"max'): '"argmax',
    ('"arg', '"min'): '"argmin',
}
_IID = re.compile(r"(?:i\.?i\.?d|ind(?:ep)?)\.?(?:\s+|$)", re.IGNORECASE)
_ROW_GAP = re.compile(r"\*?(\[-?[\d.]+\w\w\])?")
_STACKED = (r"\overset", r"\stackrel", r"\underset")
_BRACED = (r"\underbrace", r"\overbrace")


def argument(tokens: Sequence[Token], i: int) -> tuple[Sequence[Token], int]:
    """The group or single token at `i`, and the index after it."""
    while i < len(tokens) and tokens[i].text == " ":
        i += 1
    if i >= len(tokens) or tokens[i].text != "{":
        return tokens[i : i + 1], min(i + 1, len(tokens))
    depth = 0
    for j in range(i, len(tokens)):
        depth += (tokens[j].text == "{") - (tokens[j].text == "}")
        if not depth:
            return tokens[i + 1 : j], j + 1
    return tokens[i + 1 :], len(tokens)


def spell(tokens: Sequence[Token]) -> str:
    """The LaTeX that raw tokens spell."""
    out = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        glued = token.text[1:].isalpha() and after is not None and after.text.isalpha()
        out.append(token.text + " " * glued)
    return "".join(out).strip()


def is_known_name(word: str) -> bool:
    return word in _NAMES or (len(word) > 1 and word[0].isupper() and bool(find(word)))


class Lexer:
    """`notes` maps a sign's offset to what is stacked on it; `labels` lists equation labels."""

    def __init__(self, raw: Sequence[Token]) -> None:
        self.out: list[Token] = []
        self.notes: dict[int, str] = {}
        self.labels: list[str] = []
        self._environments: list[bool] = []
        self._fences: list[int | None] = []
        self._run(raw)

    def _run(self, raw: Sequence[Token]) -> None:
        i = 0
        while i < len(raw):
            i = self._step(raw, i)

    def _emit(self, text: str, first: Token, last: Token | None = None) -> None:
        before = self.out[-1] if self.out else None
        listed = before and before.text == r"\dots" and [t.text for t in self.out[-2:-1]] == [","]
        if listed and (text.isalnum() or text in n.GREEK):
            self.out.append(Token(",", first.start, first.start))
        if before and (before.text, text) in _JOINED:
            text, first = _JOINED[before.text, text], Token("", self.out.pop().start, first.end)
        self.out.append(Token(text, first.start, (last or first).end))

    def _step(self, raw: Sequence[Token], i: int) -> int:
        token = raw[i]
        text = n.SYNONYMS.get(token.text, token.text)
        if text in n.IGNORED:
            return i + 1
        if len(text) == 1:
            return self._character(raw, i, text)
        if text in n.UPRIGHT or text in n.STYLED:
            star = i + 1 < len(raw) and raw[i + 1].text == "*"
            inner, end = argument(raw, i + 1 + star)
            self._font(text, inner, token, raw[end - 1])
            return end
        if text in n.FONT_SWITCHES:
            end = next((j for j in range(i, len(raw)) if raw[j].text in "}(_^"), len(raw))
            self._font(n.FONT_SWITCHES[text], raw[i + 1 : end], token, raw[end - 1])
            return end
        if text in (r"\left", r"\right"):
            return self._fence(raw, i)
        if text in (r"\begin", r"\end"):
            return self._environment(raw, i)
        if text == "\\\\" and (gap := _ROW_GAP.match("".join(t.text for t in raw[i + 1 : i + 12]))):
            self._emit(text, token)
            return i + 1 + gap.end()
        if text in n.IGNORED_WITH_ARGUMENT or text == r"\textcolor":
            inner, end = argument(raw, i + 1 + (spell(raw[i + 1 : i + 2]) == "*"))
            if text == r"\label":
                self.labels.append(spell(inner))
            return end
        if text in n.TRANSPARENT or text in _STACKED or text in _BRACED:
            return self._decoration(raw, i)
        if text[1:] in _NAMES - {"gamma", "zeta", "vec", "sqrt"} or text == r"\arg":
            text = '"' + text[1:]
        self._emit(text, token)
        return i + 1

    def _character(self, raw: Sequence[Token], i: int, text: str) -> int:
        token = raw[i]
        if text.isalpha() and (i == 0 or not _is_letter(raw[i - 1].text)):
            end = i + 1
            while end < len(raw) and _is_letter(raw[end].text):
                end += 1
            word = "".join(t.text for t in raw[i:end])
            single = self.out and self.out[-1].text in ("^", "_", r"\frac", r"\sqrt", *n.ACCENTS)
            if not single and (not word.isascii() or (end > i + 1 and _is_word(word, raw, end))):
                self._emit('"' + word, token, raw[end - 1])
                return end
        if text == "." and spell(raw[i : i + 3]) == "...":
            end = next((j for j in range(i, len(raw)) if raw[j].text != "."), len(raw))
            self._emit(r"\dots", token, raw[end - 1])
            return end
        if text in ",{" and re.search(
            r"(?<![\d])[1-9]\d*(,\d{3})*$",
            "".join(t.text for t in raw[max(i - 12, 0) : i]).replace("{,}", ","),
        ):
            ahead = "".join(t.text for t in raw[i : i + 7])
            if thousands := re.match(r"(\{,\}(?=\d\d\d)|,(?=0\d\d(?!\d)))", ahead):
                return i + thousands.end()
        self._emit(text, token)
        return i + 1

    def _font(self, font: str, inner: Sequence[Token], first: Token, last: Token) -> None:
        texts = [t.text for t in inner if t.text not in ("{", "}", *n.UPRIGHT)]
        word = "".join(" " if t in n.IGNORED else t for t in texts).strip()
        word = n.SYNONYMS.get(word, word)
        if self.out and self.out[-1].text == r"\sim" and (iid := _IID.match(word)):
            self.notes[self.out[-1].start], word = "iid", word[iid.end() :]
            if not word:
                return
        compact = word.replace(" ", "")
        if font in n.PROSE_FONTS and _JOINING.match(word):
            if word:
                self._emit("~" + word, first, last)
        elif len(word) == 1 and font in n.STYLED and word in "EPV" and n.STYLED[font] == r"\mathbb":
            self._emit('"' + {"V": "Var"}.get(word, word), first, last)
        elif font in n.STYLED and (word in n.GREEK or (len(word) == 1 and word.isalnum())):
            self._emit(f"{n.STYLED[font]}{{{word}}}", first, last)
        elif font in n.STYLED and not is_known_name(word):
            self._styled(n.STYLED[font], inner)
        elif re.fullmatch(r"[^\W\d_][\w .'’/-]*", word) and "_" not in word:
            self._emit('"' + (compact if compact in _NAMES else word), first, last)
        elif font in n.PROSE_FONTS and re.search(r"[^\W\d_]{3}|\\eqref", word):
            self._emit("~" + word, first, last)
        else:
            self._run(inner)

    def _styled(self, style: str, inner: Sequence[Token]) -> None:
        """Style each letter of a longer group, but none in its scripts."""
        begin = len(self.out)
        self._run(inner)
        for j in range(begin, len(self.out)):
            token = self.out[j]
            if token.text in ("^", "_"):
                break
            if _is_letter(token.text) or token.text in n.GREEK:
                self.out[j] = token._replace(text=f"{style}{{{token.text}}}")

    def _fence(self, raw: Sequence[Token], i: int) -> int:
        end = next((j for j in range(i + 1, len(raw)) if raw[j].text != " "), None)
        if end is None:
            return len(raw)
        mark = n.SYNONYMS.get(raw[end].text, raw[end].text)
        if raw[i].text == r"\left":
            self._fences.append(len(self.out) if mark == "." else None)
            mark = {"|": r"\lvert", "<": r"\langle"}.get(mark, mark)
        else:
            blank = self._fences.pop() if self._fences else None
            if (
                mark == "|"
                and blank is not None
                and spell(raw[end + 1 : end + 3])[:1] in ("_", "^")
            ):
                place = self.out[blank] if blank < len(self.out) else raw[i]
                self.out.insert(blank, Token("[", place.start, place.start))
                mark = "]"
            elif blank is None:
                mark = {"|": r"\rvert", ">": r"\rangle"}.get(mark, mark)
        if mark != ".":
            self._emit(mark, raw[i], raw[end])
        elif raw[i].text == r"\right" and self.out and self.out[-1].text == r"\end":
            self._emit(r"\}", raw[i], raw[end])
        return end + 1

    def _environment(self, raw: Sequence[Token], i: int) -> int:
        inner, end = argument(raw, i + 1)
        name = spell(inner).rstrip("*")
        if raw[i].text == r"\end":
            if self._environments and self._environments.pop():
                self._emit(r"\end", raw[i], raw[end - 1])
            return end
        if name in ("array", "alignat", "alignedat"):
            end = argument(raw, end)[1]
        fenced = bool(self.out) and self.out[-1].text in ("(", "[", r"\{", r"\lvert")
        if fenced and self.out[-1].text == r"\{":
            name = "cases"
        kept = name not in n.LAYOUTS and (name != "array" or fenced)
        self._environments.append(kept)
        if kept:
            self._emit(r"\begin:" + name, raw[i], raw[end - 1])
        return end

    def _decoration(self, raw: Sequence[Token], i: int) -> int:
        """Keep what a box, a brace or a stacked note is put around."""
        command = raw[i].text
        inner, end = argument(raw, i + 1)
        if command in _STACKED:
            base, end = argument(raw, end)
            self._run(base)
            if not self.out:
                return end
            if self.out[-1].text in n.SIGNS:
                self.notes[self.out[-1].start] = spell(inner)
            else:
                self._emit("_" if command == r"\underset" else "^", raw[i])
                self._group(inner, raw[i], raw[end - 1])
        elif command in _BRACED:
            after = next((j for j in range(end, len(raw)) if raw[j].text != " "), None)
            if after is not None and raw[after].text in ("_", "^"):
                end = argument(raw, after + 1)[1]
            self._group(inner, raw[i], raw[end - 1])
        else:
            self._run(inner)
        return end

    def _group(self, inner: Sequence[Token], first: Token, last: Token) -> None:
        self._emit("{", first)
        self._run(inner)
        self._emit("}", last)


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isalpha()


def _is_word(word: str, raw: Sequence[Token], end: int) -> bool:
    """Whether letters run together are one name, such as `Var` or `prior`, and not a product."""
    called = spell(raw[end : end + 2]).startswith(("(", "[", r"\left", r"\{", "_"))
    if is_known_name(word) and (called or (len(word) > 2 and word.islower())):
        return True
    wordlike = re.fullmatch(r"[A-Z]?[a-z]{3,}", word) and re.search("[aeiou]", word[1:])
    return bool(_ACRONYMS.fullmatch(word) or (wordlike and len(word) > 3 and word[-2] != "d"))
