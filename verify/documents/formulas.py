"""Makes formulas and markers: expands macros, drops what only lays out, and applies the limits."""

import re
from collections.abc import Sequence
from itertools import accumulate, repeat
from operator import itemgetter

from . import limits, overlays
from .builder import Builder
from .definitions import DIRECTIVES, begin_key, end_key
from .lexer import MARKER, commands, is_marker, lex
from .model import UNKNOWN, Formula, Marker, Token
from .spelling import spell
from .stream import PARAGRAPH, Macros, RunawayError, Stream, spelt

_WITH_COLUMNS = ("alignat", "xalignat", "IEEEeqnarray", "empheq")
ENVIRONMENTS = frozenset(
    name + star
    for name in (
        *("equation", "align", "gather", "multline", "eqnarray", "flalign"),
        *("displaymath", "math", "dmath", *_WITH_COLUMNS),
    )
    for star in ("", "*")
)
"""The outer environments, which open mathematics."""

_OUTER = re.compile(rf"\\begin\s*\{{(?:{'|'.join(sorted(map(re.escape, ENVIRONMENTS)))})\}}")
_ACTIVE = frozenset(DIRECTIVES) | {"\\ensuremath", "\\ifmmode", "\\Sexpr", PARAGRAPH}
_TWO_ARGUMENTS = commands("frac dfrac tfrac cfrac binom dbinom tbinom")
_TAKE_ARGUMENTS = _TWO_ARGUMENTS | commands(
    "sqrt hat widehat bar overline tilde widetilde vec dot mathbf boldsymbol bm"
)
_NESTING = {"{": 1, "(": 1, "[": 1, "}": -1, ")": -1, "]": -1}
_SIGNS = {"=", "<", ">"} | commands("le leq ge geq ne neq approx equiv propto sim")
_NEVER_IN_FORMULAS = {"\\section", "\\subsection", "\\chapter", "\\item"}
_MARKER_KIND = re.compile(r"(ignore|expect-false|reset|assume)(?![\w-])[\s:]*", re.IGNORECASE)
_text_of = itemgetter(0)


def tokenize(latex: str) -> tuple[Token, ...]:
    """The tokens of one formula given without delimiters, as a document's formula has them."""
    return _finish(Builder("<formula>", latex), {}, latex, 0)


def add_formula(
    builder: Builder,
    macros: Macros,
    span: tuple[int, int],
    source: str,
    offset: int,
    display: bool,
    label: Sequence[Token] = (),
) -> None:
    """Add a formula whose extent is known: `source` is what lies between its delimiters."""
    if tokens := _finish(builder, macros, source, offset):
        display = display or bool(_OUTER.search(source))
        builder.add(Formula((*tokens, *label), display, *span))


def read_formula(stream: Stream, opening: Token, closer: str, display: bool) -> None:
    """Add the formula that runs from here to `closer`, which a macro may supply."""
    tokens, closing = _collect(stream, closer)
    end = (closing or (tokens[-1] if tokens else opening)).end
    if closing is None:
        stream.builder.warn(opening.start, f"this formula has no closing {closer}")
        tokens = _opaque(tokens)
    if finished := _tidy(stream.builder, tokens):
        stream.builder.add(Formula(finished, display, opening.start, max(end, opening.end)))


def add_marker(builder: Builder, macros: Macros, comment: Token) -> None:
    """Add the marker in a TeX or HTML comment, if it holds one."""
    prefix = MARKER.match(comment.text)
    if not prefix:
        return
    text = comment.text.removesuffix("-->").rstrip()
    kind = _MARKER_KIND.match(text, prefix.end())
    if not kind:
        builder.warn(comment.start, "unknown marker; use ignore, expect-false, assume or reset")
        return
    tokens: tuple[Token, ...] = ()
    if kind[1].lower() == "assume":
        condition = re.sub(r"(?<!\\)\$|<(?=!--)|%(?=\W*bayesproof)", " ", text[kind.end() :])
        tokens = _finish(builder, macros, condition, comment.start + kind.end())
    builder.add(Marker(kind[1].lower(), tokens, comment.start))


def _finish(builder: Builder, macros: Macros, source: str, offset: int) -> tuple[Token, ...]:
    builder.bound(offset, len(source))
    tokens = lex(source, offset)
    texts = set(map(_text_of, tokens))
    has_environment = "\\begin" in texts and (macros or _OUTER.search(source))
    is_plain = texts.isdisjoint(_ACTIVE) and macros.keys().isdisjoint(texts)
    if has_environment or not is_plain or MARKER.search(source):
        stream = Stream(builder, macros)
        stream.pending = tokens[::-1]
        tokens, _ = _collect(stream, None)
    return _tidy(builder, tokens)


def _collect(stream: Stream, closer: str | None) -> tuple[list[Token], Token | None]:
    """The expanded tokens up to the closer, and the closer if it was found."""
    tokens: list[Token] = []
    opened: list[int] = []
    while True:
        try:
            return tokens, _extend(stream, closer, tokens, opened)
        except RunawayError as error:
            _, start, end = error.call
            stream.builder.warn(start, str(error))
            while tokens and tokens[-1].start >= start:
                tokens.pop()
            while opened and opened[-1] >= len(tokens):
                opened.pop()
            tokens.extend(_opaque(lex(stream.text[start:end], start)))


def _extend(
    stream: Stream, closer: str | None, tokens: list[Token], opened: list[int]
) -> Token | None:
    """Add to `tokens` until the closer. `opened` has the places of the groups not yet closed."""
    last_group = 0
    while token := stream.next():
        macro = stream.macros.get(token.text)
        if macro and macro.alias:
            token = token._replace(text=str(macro.body[0]))
        elif macro:
            if not macro.parameters and _awaits_argument(tokens, last_group):
                stream.push([token._replace(text="{"), token, token._replace(text="}")])
            else:
                stream.expand(token, macro)
            continue
        text = token.text
        if text == "{":
            opened.append(len(tokens))
        elif text == "}" and opened:
            last_group = opened.pop()
        elif text == "$" and closer in ("$", "$$") and not opened:
            return (closer == "$$" and stream.accept("$")) or token
        elif len(text) > 1:
            if text == closer:
                return token
            if closer and (text in _NEVER_IN_FORMULAS or (text == PARAGRAPH and "$" in closer)):
                stream.push([token])
                break
            if text in ("\\begin", "\\end"):
                if closing := _environment(stream, token, closer, tokens):
                    return closing
                continue
            if text in _ACTIVE or is_marker(token):
                _act(stream, token, tokens)
                continue
        tokens.append(token)
        stream.builder.bound(tokens[0].start, len(tokens))
    return None


def _awaits_argument(tokens: list[Token], last_group: int) -> bool:
    """In `\\frac\\a\\b` each macro is one argument, however many tokens it expands to."""

    def before(index: int) -> int:
        return (
            index - 2 if 0 < index <= len(tokens) and tokens[index - 1].text == " " else index - 1
        )

    last = before(len(tokens))
    if last < 0:
        return False
    if tokens[last].text in _TAKE_ARGUMENTS:
        return True
    command = before(last_group if tokens[last].text == "}" else last)
    if tokens[last].text == "{" or not 0 <= command < len(tokens):
        return False
    return tokens[command].text in _TWO_ARGUMENTS


def _environment(
    stream: Stream, command: Token, closer: str | None, tokens: list[Token]
) -> Token | None:
    """Handle `\\begin` or `\\end`. Returns the closing token if that ends the formula."""
    opening = stream.accept("{")
    letters = stream.until(("}",)) if opening else []
    if not opening or not letters:
        tokens.append(command)
        return None
    name, closing = spelt(letters), stream.taken
    begins = command.text == "\\begin"
    key = begin_key(name) if begins else end_key(name)
    if key == closer:
        return closing
    if name in ENVIRONMENTS:
        if begins:
            skip_columns(stream, name)
    elif key in stream.macros and not name.endswith(("matrix", "cases")):
        stream.expand(Token(key, command.start, closing.end), stream.macros[key])
    else:
        tokens.extend((command, opening, *letters, closing))
    return None


def skip_columns(stream: Stream, environment: str) -> None:
    if environment.rstrip("*") in _WITH_COLUMNS:
        stream.optional()
        stream.argument()


def _act(stream: Stream, token: Token, tokens: list[Token]) -> None:
    if token.text in DIRECTIVES:
        DIRECTIVES[token.text](stream)
    elif token.text == "\\ensuremath":
        stream.push(stream.argument())
    elif token.text == "\\ifmmode":
        stream.branch(True)
    elif token.text == "\\Sexpr":
        stream.argument()
        tokens.append(Token(UNKNOWN, token.start, max(token.end, stream.taken.end)))
    elif token.text == PARAGRAPH:
        tokens.append(token._replace(text=" "))
    else:
        add_marker(stream.builder, stream.macros, token)


def _tidy(builder: Builder, tokens: list[Token]) -> tuple[Token, ...]:
    texts = set(map(_text_of, tokens))
    if texts <= {" "}:
        return ()
    if not "".join(texts).isascii():
        tokens = spell(tokens)
    if problem := _passed_limit(tokens):
        builder.warn(tokens[0].start, f"this formula is not read: it has more than {problem}")
        return tuple(_opaque(tokens))
    if not texts.isdisjoint(overlays.COMMANDS):
        tokens = overlays.last_slide(tokens)
    return tuple(tokens)


def _passed_limit(tokens: list[Token]) -> str | None:
    if len(tokens) <= limits.BRACKET_DEPTH:
        return None
    if len(tokens) > limits.FORMULA_TOKENS:
        return f"{limits.FORMULA_TOKENS} tokens"
    if max(accumulate(map(_NESTING.get, map(_text_of, tokens), repeat(0)))) > limits.BRACKET_DEPTH:
        return f"{limits.BRACKET_DEPTH} nested brackets"
    return None


def _opaque(tokens: list[Token]) -> list[Token]:
    """Only the relation signs, between unknown sides, so that each is reported as unchecked."""
    if not tokens:
        return []
    kept: list[Token] = []
    start, depth = tokens[0].start, 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if depth <= 0 and token.text in _SIGNS and len(kept) < limits.BRACKET_DEPTH:
            kept += (Token(UNKNOWN, min(start, token.start), token.start), token)
            start = token.end
    return [*kept, Token(UNKNOWN, start, max(start, tokens[-1].end))]
