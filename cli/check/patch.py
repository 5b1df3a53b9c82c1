"""Checked corrections as a unified diff that `git apply` takes. No document is touched."""

import json
import os
import re
from difflib import diff_bytes, unified_diff
from io import BytesIO
from pathlib import Path

from ...derive.errors import InputError
from ...verify.documents.model import Document
from ...verify.records import Fix
from .runner import Runner, Source
from .settings import shown
from .work import read


def patch(source: Source, run: Runner) -> tuple[bytes, int]:
    """The diff against the file's very bytes, and the number of corrections that it holds."""
    fixes = {claim.fix for claim in source.result.checked.claims if claim.fix}
    if not fixes:
        return b"", 0
    now = read(source.path, run.settings, run.number)
    if now.digest != source.result.digest:
        raise InputError(f"{source.path}: it changed during the check; run the command again")
    before = Path(source.path).read_bytes()
    text = before.decode(run.settings.encoding)
    placed = [found for fix in fixes if (found := _in_file(fix, now.document, text))]
    limit, applied = len(text), 0
    for fix in sorted(placed, key=lambda fix: (fix.start, fix.end, fix.replacement), reverse=True):
        if fix.end <= limit:
            text, limit = text[: fix.start] + fix.replacement + text[fix.end :], fix.start
            applied += 1
    after = text.encode(run.settings.encoding, "backslashreplace")
    return _diff(Path(shown(Path(source.path))).as_posix(), before, after), applied


def _diff(path: str, before: bytes, after: bytes) -> bytes:
    name = os.fsencode(path) + b"\t" * (" " in path)
    old, new = BytesIO(before).readlines(), BytesIO(after).readlines()
    lines = diff_bytes(unified_diff, old, new, b"a/" + name, b"b/" + name)
    ending = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + ending for line in lines)


def _in_file(fix: Fix, document: Document, text: str) -> Fix | None:
    """The fix for the file's text, which may start with a BOM or be a notebook's JSON.

    In a notebook the lines that hold the fix are looked up as JSON spells them. They must occur
    as often in the file as in the document, so that the right occurrence is known.
    """
    source = document.text
    if not document.cells:
        shift = len(text) - len(source)
        return Fix(fix.start + shift, fix.end + shift, fix.replacement)
    first, last = source.rfind("\n", 0, fix.start) + 1, source.index("\n", fix.end)
    pieces = (source[first : fix.start], source[fix.start : fix.end], source[fix.end : last])
    places = [match.start() for match in re.finditer(re.escape(source[first:last]), source)]
    matches = list(re.finditer("{}({}){}".format(*map(_json_pattern, pieces)), text))
    if first not in places or len(matches) != len(places):
        return None
    return Fix(*matches[places.index(first)].span(1), _escaped(fix.replacement))


def _json_pattern(piece: str) -> str:
    """JSON may escape what is not ASCII, and a cell's source may be a string for each line."""
    return "".join(
        r'\\n(?:",\s*")?'
        if character == "\n"
        else f"(?:{re.escape(_escaped(character))}|{re.escape(json.dumps(character)[1:-1])})"
        for character in piece
    )


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
