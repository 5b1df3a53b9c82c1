"""Reads LaTeX text: its words, its structure, and where its formulas begin."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from .builder import Builder
from .definitions import DIRECTIVES, THEOREM, VERBATIM, begin_key, end_key
from .formulas import ENVIRONMENTS, add_marker, read_formula, skip_columns
from .lexer import commands, is_marker
from .model import Token
from .stream import PARAGRAPH, Macros, RunawayError, Stream, spelt


class Request(NamedTuple):
    """A document asks for another file.

    `kind` is "tex" or "markdown" for text to check, or "package" for macros that may not be local.
    """

    kind: str
    name: str
    offset: int


Include = Callable[[Request], None]
"""Reads the file that is asked for, which may change the macros."""

THEOREMS = frozenset(
    """
    theorem lemma corollary proposition conjecture definition example exercise problem question
    proof solution remark claim hypothesis assumption algorithm
    """.split()
)

_PLAIN = re.compile(r"(?:[^\\$%{}&~\n]++|\n(?![^\S\n]*+\n))++")
_OVERLAY = re.compile(r"<[-+.,:|@() \w]{1,40}>")
_DELIMITED_CODE = re.compile(r"\*?(?:\[[^\]\n]{0,200}\])?(?:\{[^}\n]{0,999}\}|(\S).{0,999}?\1)")
_URL = re.compile(r"\{[^{}\n]*+\}")
_END_HEADING = "\\bayesproof@endheading"
_END_MATH = "\\bayesproof@endmath"
_FRAME_LEVEL = 5
_LEVELS = {
    "\\title": 1,
    "\\part": 1,
    "\\chapter": 1,
    "\\section": 2,
    "\\subsection": 3,
    "\\subsubsection": 4,
    "\\frametitle": _FRAME_LEVEL,
}
_CODE_ENVIRONMENTS = frozenset(
    """
    verbatim Verbatim BVerbatim semiverbatim alltt lstlisting minted comment filecontents Sinput
    Soutput Highlighting tikzpicture pgfpicture pspicture thebibliography
    """.split()
)
_TABLES = frozenset({"tabular", "tabularx", "tabulary", "longtable", "tblr"})
_CHARACTERS = {
    **{f"\\{character}": character for character in "%$&#_{}"},
    **dict.fromkeys(("~", "\\ ", "\\,", "\\;", "\\quad", "\\qquad", "\\newline"), " "),
    **dict.fromkeys(("\\dots", "\\ldots"), "..."),
    "\\footnote": " ",
    "{": "",
    "}": "",
}


# How many arguments of a command or environment are not prose.
_SETTINGS = {
    **dict.fromkeys(
        commands(
            "label cite citep citet parencite textcite nocite index includegraphics vspace hspace "
            "color textcolor colorbox bibliography bibliographystyle pagestyle thispagestyle "
            "hypersetup tikzset pgfplotsset lstset usetikzlibrary cline cmidrule pageref parbox "
            "lstinputlisting verbatiminput phantom scalebox raisebox hyperlink hypertarget sout "
            "rowcolor cellcolor addvspace needspace Needspace linespread"
        ),
        1,
    ),
    **dict.fromkeys(
        commands(
            "setlength addtolength setcounter addtocounter multicolumn multirow rule resizebox "
            "fcolorbox fontsize setbeamercolor setbeamertemplate setbeamerfont inputminted"
        ),
        2,
    ),
    **dict.fromkeys(commands("definecolor addcontentsline"), 3),
    **dict.fromkeys(("tabular", "longtable", "tblr", "minipage", "column", "multicols"), 1),
    **dict.fromkeys(("tabularx", "tabulary", "tabular*", "wrapfigure"), 2),
}


class LatexScanner:
    """Feeds a builder from LaTeX. Markdown uses it too, for one command at a time."""

    def __init__(self, builder: Builder, macros: Macros, include: Include) -> None:
        self._builder = builder
        self._macros = macros
        self._include = include
        self._stream = Stream(builder, macros)
        self._tables = 0
        self._scopes: dict[str, list[int]] = defaultdict(list)

    def scan(self) -> None:
        stream = self._stream
        stream.end = len(stream.text)
        while True:
            self._builder.words(stream.skip(_PLAIN))
            if not self._step():
                return

    def command(self, start: int, end: int) -> int:
        """Read the command at `start` with all that it expands to, and return where it ends."""
        stream = self._stream
        stream.position, stream.end = start, end
        while self._step() and stream.pending:
            pass
        return stream.position

    def _step(self) -> bool:
        token = self._stream.next()
        if token is None:
            return False
        try:
            self._take(token)
        except RunawayError as error:
            self._builder.warn(error.call.start, str(error))
        return True

    def _take(self, token: Token) -> None:
        stream, text = self._stream, token.text
        macro = self._macros.get(text)
        if macro and macro.alias:
            text = str(macro.body[0])
            token, macro = token._replace(text=text), None
        if text in _LEVELS:
            self._heading(token, _LEVELS[text])
        elif macro and text not in _HANDLERS and text not in _SETTINGS:
            # Styles redefine known commands for their layout, which changes nothing that is read.
            stream.expand(token, macro)
        elif text in _HANDLERS:
            _HANDLERS[text](self, token)
        elif text in DIRECTIVES:
            DIRECTIVES[text](stream)
        elif text in _CHARACTERS:
            self._builder.words(_CHARACTERS[text])
        elif len(text) == 1:
            self._builder.words(text)
        elif is_marker(token):
            add_marker(self._builder, self._macros, token)
        elif text[1].isalpha():
            stream.skip(_OVERLAY)
            self._skip_settings(text)

    def _skip_settings(self, name: str) -> None:
        if name in _SETTINGS:
            self._stream.accept("*")
            for _ in range(_SETTINGS[name]):
                while self._stream.optional() is not None:
                    pass
                self._stream.argument()

    def _heading(self, token: Token, level: int) -> None:
        stream = self._stream
        stream.accept("*")
        stream.skip(_OVERLAY)
        stream.optional()
        if not stream.accept("{"):  # In an exam, \part is an item.
            self._builder.paragraph()
            return
        title = stream.until(("}",))
        self._builder.begin_heading(level)
        stream.push([*title, token._replace(text=_END_HEADING)])

    def _end_heading(self, token: Token) -> None:
        self._builder.end_heading()

    def _dollar(self, token: Token) -> None:
        following = self._stream.next()
        display = following is not None and following.text == "$"
        if following and not display:
            self._stream.push([following])
        read_formula(self._stream, token, "$$" if display else "$", display)

    def _bracket(self, token: Token) -> None:
        display = token.text == "\\["
        read_formula(self._stream, token, "\\]" if display else "\\)", display)

    def _ensure_math(self, token: Token) -> None:
        stream = self._stream
        stream.push([*stream.argument(), stream.taken._replace(text=_END_MATH)])
        read_formula(stream, token, _END_MATH, display=False)

    def _if_math(self, token: Token) -> None:
        self._stream.branch(False)

    def _begin(self, token: Token) -> None:
        stream, builder = self._stream, self._builder
        name = stream.name()
        plain, macro = name.rstrip("*"), self._macros.get(begin_key(name))
        if name in ENVIRONMENTS:
            skip_columns(stream, name)
            read_formula(stream, token, end_key(name), display=name != "math")
            return
        if plain in _CODE_ENVIRONMENTS or macro == VERBATIM:
            self._skip_environment(token, name)
            return
        stream.skip(_OVERLAY)
        self._scopes[name].append(len(stream.replaced))
        if name == "document":
            builder.in_preamble = False
        elif macro:
            stream.expand(Token(begin_key(name), token.start, stream.taken.end), macro)
        elif plain in THEOREMS:
            stream.push([token._replace(text=text) for text in (THEOREM, "{", *plain.title(), "}")])
        elif name != "subequations":
            builder.paragraph()
            stream.optional()
            self._skip_settings(name)
            self._tables += plain in _TABLES
            if name == "frame":
                self._heading(token, _FRAME_LEVEL)
            elif name.endswith("block"):
                stream.push(
                    [*stream.argument(), token._replace(text="."), token._replace(text=" ")]
                )

    def _end(self, token: Token) -> None:
        stream = self._stream
        name = stream.name()
        if scopes := self._scopes[name]:
            first = scopes.pop()
            self._macros.update(reversed(stream.replaced[first:]))
            del stream.replaced[first:]
        if name == "document":
            self._stop(token)
        elif macro := self._macros.get(end_key(name)):
            stream.expand(Token(end_key(name), token.start, stream.taken.end), macro)
        elif name != "subequations":
            self._tables -= self._tables > 0 and name.rstrip("*") in _TABLES
            self._builder.paragraph()

    def _skip_environment(self, token: Token, name: str) -> None:
        stream = self._stream
        while stream.pending:
            if stream.pending.pop().text == "\\end" and stream.name() == name:
                return
        closer = end_key(name)
        found = stream.text.find(closer, stream.position, stream.end)
        if found < 0:
            self._builder.warn(token.start, f"no closing {closer} was found")
            self._builder.spend((stream.end - stream.position) // 100)
        else:
            stream.position = found + len(closer)

    def _theorem(self, token: Token) -> None:
        stream = self._stream
        self._builder.paragraph()
        tokens = [*stream.argument(), token._replace(text="."), token._replace(text=" ")]
        if title := stream.optional():
            tokens += [*title, token._replace(text="."), token._replace(text=" ")]
        stream.push(tokens)

    def _paragraph(self, token: Token) -> None:
        self._builder.paragraph()

    def _item(self, token: Token) -> None:
        self._builder.paragraph()
        self._stream.skip(_OVERLAY)
        if label := self._stream.optional():
            self._stream.push([*label, token._replace(text=" ")])

    def _line_break(self, token: Token) -> None:
        self._stream.skip(re.compile(r"\*?(?:\[[-\d. ]+[a-z]{2}\])?"))
        if self._tables:
            self._builder.paragraph()
        else:
            self._builder.words(" ")

    def _reference(self, token: Token) -> None:
        self._stream.accept("*")
        self._builder.words(f"\\eqref{{{self._stream.name()}}}")

    def _code(self, token: Token) -> None:
        stream = self._stream
        if token.text == "\\mintinline":
            stream.optional()
            stream.argument()
        stream.skip(_DELIMITED_CODE)

    def _link(self, token: Token) -> None:
        if not self._stream.skip(_URL):
            self._stream.argument()

    def _input(self, token: Token) -> None:
        stream = self._stream
        name = stream.skip(re.compile(r" +[\w./-]+")).strip() or self._file_name()
        if token.text.endswith("import"):
            name = f"{name.rstrip('/') or '.'}/{self._file_name()}"
        self._builder.paragraph()
        self._include(Request("tex", name, token.start))

    def _file_name(self) -> str:
        """A name may be built from macros that stand for folders, as in `\\parts/one`."""
        return "".join(
            "".join(map(str, self._macros[text].body)) if text in self._macros else text
            for text, _, _ in self._stream.argument()
        ).strip(' "')

    def _package(self, token: Token) -> None:
        options = spelt(self._stream.optional() or ())
        for name in map(str.strip, self._file_name().split(",")):
            if token.text != "\\documentclass":
                self._include(Request("package", f"{name}.sty", token.start))
            elif name == "subfiles":
                self._include(Request("package", options.strip(), token.start))
            else:
                self._include(Request("package", f"{name}.cls", token.start))
        if token.text == "\\documentclass" and "\\begin{document}" in self._stream.text:
            self._builder.in_preamble = True

    def _stop(self, token: Token) -> None:
        self._stream.pending.clear()
        self._stream.position = self._stream.end


_HANDLERS: dict[str, Callable[[LatexScanner, Token], None]] = {
    name: handler
    for names, handler in (
        (["$"], LatexScanner._dollar),
        (["\\[", "\\("], LatexScanner._bracket),
        (["\\ensuremath"], LatexScanner._ensure_math),
        (["\\ifmmode"], LatexScanner._if_math),
        (["\\begin"], LatexScanner._begin),
        (["\\end"], LatexScanner._end),
        ([THEOREM], LatexScanner._theorem),
        ([_END_HEADING], LatexScanner._end_heading),
        (["&", PARAGRAPH, "\\paragraph", "\\caption"], LatexScanner._paragraph),
        (commands("item question subpart choice State"), LatexScanner._item),
        (["\\\\", "\\tabularnewline"], LatexScanner._line_break),
        (commands("eqref ref cref Cref autoref"), LatexScanner._reference),
        (commands("verb Verb lstinline mintinline"), LatexScanner._code),
        (commands("url href path nolinkurl"), LatexScanner._link),
        (commands("input include subfile import subimport"), LatexScanner._input),
        (commands("documentclass usepackage RequirePackage"), LatexScanner._package),
        (["\\endinput"], LatexScanner._stop),
    )
    for name in names
}
