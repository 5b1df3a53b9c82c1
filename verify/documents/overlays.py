"""Reads a formula with beamer overlays as it stands on its last slide."""

import re

from .model import Token

# For each command, whether each of its arguments is kept when the overlay is on, and when off.
_KEPT = {
    "\\only": ((True,), (False,)),
    "\\alt": ((True, False), (False, True)),
    "\\temporal": ((False, True, False), (False, False, True)),
    "\\invisible": ((True,), (True,)),
    "\\uncover": ((True,), (True,)),
    "\\visible": ((True,), (True,)),
    "\\onslide": ((True,), (True,)),
    "\\action": ((True,), (True,)),
    "\\alert": ((True,), (True,)),
    "\\structure": ((True,), (True,)),
}
COMMANDS = frozenset(_KEPT) | {"\\color", "\\textcolor"}
_SPECIFICATION = re.compile(r" ?<([-+.,:|@() \w]{1,40})>")


def last_slide(tokens: list[Token]) -> list[Token]:
    """`\\only<1>{?}\\only<2>{5}` are alternatives, and side by side they would be a product."""
    overlays = {
        index: _SPECIFICATION.match("".join(t.text for t in tokens[index + 1 : index + 44]))
        for index, token in enumerate(tokens)
        if token.text in COMMANDS
    }
    ranges = _slide_ranges({index: match[1] for index, match in overlays.items() if match})
    last = max((low for spans in ranges.values() for low, _ in spans), default=1)
    closers = _closers(tokens)
    hidden_until = {}
    for index, match in overlays.items():
        position = index + 1 + (len(match[0]) if match else 0)
        if tokens[index].text not in _KEPT:
            hidden_until[index + 1] = position
            continue
        hidden_until[index] = position
        shown = not match or any(low <= last <= high for low, high in ranges[index])
        for keep in _KEPT[tokens[index].text][not shown]:
            if position < len(tokens) and tokens[position].text == " ":
                position += 1
            if position not in closers:
                break
            after = closers[position] + 1
            hidden_until[position] = position + 1 if keep else after
            hidden_until[after - 1] = after
            position = after
    visible, resume = [], 0
    for index, token in enumerate(tokens):
        resume = max(resume, hidden_until.get(index, 0))
        if index >= resume:
            visible.append(token)
    return visible


def _slide_ranges(specifications: dict[int, str]) -> dict[int, list[tuple[int, float]]]:
    ranges: dict[int, list[tuple[int, float]]] = {}
    step = 0
    for index, specification in specifications.items():
        step += "+" in specification
        slides = re.sub(r"[+.]", str(step), specification.partition("|")[0])
        ranges[index] = [
            (int(low or 1), int(high) if high else float("inf") if dash else int(low))
            for low, dash, high in re.findall(r"([0-9]*)(-?)([0-9]*)", slides.replace(" ", ""))
            if low or dash
        ]
    return ranges


def _closers(tokens: list[Token]) -> dict[int, int]:
    closers, opened = {}, []
    for index, token in enumerate(tokens):
        if token.text == "{":
            opened.append(index)
        elif token.text == "}" and opened:
            closers[opened.pop()] = index
    return closers
