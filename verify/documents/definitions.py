"""Reads the commands that define macros and environments."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from .lexer import commands, is_marker
from .model import Token
from .stream import FALSE, NO_VALUE, Macro, Parameter, Stream, spelt

THEOREM = "\\bayesproof@theorem"
"""Opens a theorem-like environment. Its argument is the word that the environment prints."""

VERBATIM = Macro(("\\bayesproof@verbatim",))
"""The meaning of an environment whose content is not LaTeX."""

_REQUIRED = Parameter("required")
_STAR_AND_SIZE = (Parameter("star"), Parameter("optional"))
_UNDEFINED = ("\\undefined", "\\@undefined")
_SPECIFIER = re.compile(r"[\s+!]*(?:([mos])|O\{([^{}]*)\})")


def begin_key(environment: str) -> str:
    return f"\\begin{{{environment}}}"


def end_key(environment: str) -> str:
    return f"\\end{{{environment}}}"


def _texts(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if not is_marker(token))


def _body(tokens: Sequence[Token], count: int = 0, first: int = 0) -> tuple[str | int, ...]:
    """Turn `#1` to `#count` into argument numbers from `first` on, and `##` into `#`."""
    numbers = {str(number + 1): first + number for number in range(count)}
    body: list[str | int] = []
    texts = iter(_texts(tokens))
    for text in texts:
        if text == "#":
            following = next(texts, "#")
            body.append(numbers.get(following, "#"))
        else:
            body.append(text)
    return tuple(body)


def _counted_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """LaTeX's `[2][default]`."""
    count = spelt(stream.optional() or ()).strip()
    parameters = [_REQUIRED] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    default = stream.optional()
    if parameters and default is not None:
        parameters[0] = Parameter("optional", _texts(default))
    return tuple(parameters)


def _specified_parameters(stream: Stream) -> tuple[Parameter, ...] | None:
    """xparse's `{s O{default} m}`, or None if it has other kinds of argument."""
    specification = stream.name()
    if len(specification) > 200 or _SPECIFIER.sub("", specification):
        return None
    kinds = {"m": _REQUIRED, "o": Parameter("optional", (NO_VALUE,)), "s": Parameter("star")}
    return tuple(
        kinds.get(letter) or Parameter("optional", tuple(re.findall(r"\\[A-Za-z]+|\\?.", default)))
        for letter, default in _SPECIFIER.findall(specification)
    )


_ParameterReader = Callable[[Stream], tuple[Parameter, ...] | None]


def _command(stream: Stream, read: _ParameterReader, replace: bool = True) -> None:
    stream.accept("*")
    if stream.accept("<"):
        stream.accept(">")
    name = stream.name()
    parameters = read(stream)
    body = stream.argument()
    if parameters is not None and (replace or name not in stream.macros):
        _store(stream, name, Macro(_body(body, len(parameters)), parameters))


def _environment(stream: Stream, read: _ParameterReader) -> None:
    stream.accept("*")
    name = stream.name()
    parameters = read(stream)
    opening, closing = stream.argument(), stream.argument()
    if parameters is not None:
        stream.macros[begin_key(name)] = Macro(_body(opening, len(parameters)), parameters)
        stream.macros[end_key(name)] = Macro(_body(closing))


def _environment_with_body(stream: Stream) -> None:
    name = stream.name()
    parameters = _counted_parameters(stream)
    body = (*_body(stream.argument(), len(parameters)), "\\BODY")
    middle = body.index("\\BODY")
    stream.macros[begin_key(name)] = Macro(body[:middle], parameters)
    stream.macros[end_key(name)] = Macro(body[middle + 1 : -1])


def _def(stream: Stream) -> None:
    name = stream.name()
    delimiters: list[list[str]] = [[]]
    while (token := stream.next()) and token.text not in ("{", "\\par"):
        if token.text == "#":
            stream.argument()
            delimiters.append([])
        elif token.text != " ":
            delimiters[-1].append(token.text)
    if token and token.text == "{":
        prefix, *rest = map(tuple, delimiters[:10])
        parameters = tuple(Parameter("until", end) if end else _REQUIRED for end in rest)
        _store(stream, name, Macro(_body(stream.until(("}",)), len(rest)), parameters, prefix))


def _let(stream: Stream) -> None:
    name = stream.name()
    stream.accept("=")
    target = stream.name()
    if target in ("", "\\relax", *_UNDEFINED):
        stream.macros.pop(name, None)
    else:
        _store(stream, name, _meaning(stream, target))


def _operator(stream: Stream) -> None:
    star = ("*",) if stream.accept("*") else ()
    name = stream.name()
    _store(stream, name, Macro(("\\operatorname", *star, "{", *_texts(stream.argument()), "}")))


def _paired_delimiter(stream: Stream, with_body: bool) -> None:
    name = stream.name()
    parameters = _counted_parameters(stream) if with_body else (_REQUIRED,)
    left, right = _texts(stream.argument()) or (".",), _texts(stream.argument()) or (".",)
    first = len(_STAR_AND_SIZE)
    inside = _body(stream.argument(), len(parameters), first) if with_body else (first,)
    body = ("\\left", *left, *inside, "\\right", *right)
    _store(stream, name, Macro(body, _STAR_AND_SIZE + parameters))


def _theorem(stream: Stream) -> None:
    stream.accept("*")
    name = stream.name()
    stream.optional()
    stream.macros[begin_key(name)] = Macro((THEOREM, "{", *_texts(stream.argument()), "}"))
    stream.optional()


def _verbatim(stream: Stream) -> None:
    stream.macros[begin_key(stream.name())] = VERBATIM


def _store(stream: Stream, name: str, macro: Macro) -> None:
    if re.fullmatch(r"\\(?:[A-Za-z@]+|.)", name) and name not in _FIXED:
        if name in stream.macros:
            stream.replaced.append((name, stream.macros[name]))
        stream.macros[name] = macro


def _if_same(stream: Stream) -> None:
    first, second = stream.name(), stream.name()
    meanings = [_meaning(stream, name) for name in (first, second)]
    is_undefined = first not in stream.macros and second in _UNDEFINED
    stream.branch(meanings[0] == meanings[1] or is_undefined)


def _meaning(stream: Stream, name: str) -> Macro:
    if name in ("\\empty", "\\@empty"):
        return Macro(())
    return stream.macros.get(name, Macro((name,), alias=True))


def _if_next(stream: Stream, star: bool) -> None:
    wanted = "*" if star else stream.name()
    present, absent = stream.argument(), stream.argument()
    found = stream.accept(wanted)
    stream.push([*present, *([] if star else [found])] if found else absent)


def _control_sequence(stream: Stream) -> None:
    letters = stream.until(("\\endcsname",))
    if name := spelt(letters).strip():
        start = min(letters[0].start, stream.taken.start)
        stream.push([Token(f"\\{name}", start, stream.taken.end)])


def _expand_after(stream: Stream) -> None:
    first, second = stream.next(), stream.next()
    if second and second.text == "\\csname":
        _control_sequence(stream)
    elif second and second.text in stream.macros:
        stream.expand(second, stream.macros[second.text])
    elif second:
        stream.push([second])
    stream.push([first] if first else [])


def _choose(stream: Stream, absent: str, branches: str) -> None:
    """xparse's tests. `branches` has, for each branch, whether it is for a given argument."""
    given = stream.name() != absent
    chosen: list[Token] = []
    for branch in branches:
        tokens = stream.argument()
        if (branch == "+") == given:
            chosen = tokens
    stream.push(chosen)


# Packages redefine these for their layout, in terms that only TeX itself can follow.
_FIXED = {"\\begin", "\\end", "\\[", "\\]", "\\(", "\\)", "\\\\", "\\label", "\\eqref", "\\par"}


def _each(names: str, action: Callable[[Stream], object]) -> dict[str, Callable[[Stream], object]]:
    return dict.fromkeys(commands(names), action)


DIRECTIVES: dict[str, Callable[[Stream], object]] = {
    **_each(
        "newcommand renewcommand DeclareRobustCommand newrobustcmd",
        partial(_command, read=_counted_parameters),
    ),
    "\\providecommand": partial(_command, read=_counted_parameters, replace=False),
    **_each(
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand",
        partial(_command, read=_specified_parameters),
    ),
    "\\ProvideDocumentCommand": partial(_command, read=_specified_parameters, replace=False),
    **_each("newenvironment renewenvironment", partial(_environment, read=_counted_parameters)),
    **_each(
        "NewDocumentEnvironment RenewDocumentEnvironment",
        partial(_environment, read=_specified_parameters),
    ),
    **_each("def gdef edef xdef", _def),
    **_each("let NewCommandCopy LetLtxMacro", _let),
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": partial(_paired_delimiter, with_body=False),
    "\\DeclarePairedDelimiterX": partial(_paired_delimiter, with_body=True),
    "\\newtheorem": _theorem,
    **_each("lstnewenvironment DefineVerbatimEnvironment excludecomment", _verbatim),
    **_each("newif @setfontsize", Stream.argument),
    "\\iffalse": partial(Stream.branch, condition=False),
    "\\iftrue": partial(Stream.branch, condition=True),
    "\\ifx": _if_same,
    "\\@ifstar": partial(_if_next, star=True),
    "\\@ifnextchar": partial(_if_next, star=False),
    "\\csname": _control_sequence,
    "\\expandafter": _expand_after,
    "\\NewEnviron": _environment_with_body,
    **_each("relax xspace protect global long delimsize fi pause", lambda stream: None),
    **{
        f"\\If{test}{suffix}": partial(_choose, absent=absent, branches=branches)
        for test, absent, true, false in (
            ("Boolean", FALSE, "+", "-"),
            ("Value", NO_VALUE, "+", "-"),
            ("NoValue", NO_VALUE, "-", "+"),
        )
        for suffix, branches in (("TF", true + false), ("T", true), ("F", false))
    },
}
"""Commands that print nothing themselves and act alike in text and in mathematics."""
