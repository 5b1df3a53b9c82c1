"""The verdicts that a project has accepted, and how today's differ from them.

An entry has no line number and is known by its fingerprint, so moving a formula or changing its
typography changes nothing. An edit changes the fingerprint. An unchecked claim is therefore traced
to the most similar entry that has vanished, and is a regression if that entry held.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...derive.errors import InputError
from ...verify.records import Claim, Verdict
from ..files import write_atomically
from .report import Standing

VERSION = 1
_HOLDS = "holds"
_SIMILAR = 0.5
_TRIVIAL_SIDE = 2
_TOKEN = re.compile(r"\\[A-Za-z]+|[^\s{}&\\]")


class Entry(NamedTuple):
    """`path` is relative to the baseline. `right` starts with the relation sign."""

    path: str
    left: str
    right: str
    verdict: str
    id: str


class Baseline:
    """`paths` are the files that this run checked. Entries for other files are left alone."""

    def __init__(self, file: Path, paths: Collection[str]) -> None:
        self._file = file
        folder = file.resolve().parent
        self._names = {
            path: Path(os.path.relpath(Path(path).resolve(), folder)).as_posix() for path in paths
        }
        entries = read(file) if file.exists() else []
        others = {entry.path for entry in entries} - set(self._names.values())
        others = {path for path in others if (folder / path).exists()}
        self._kept = [entry for entry in entries if entry.path in others]
        self._compared = [entry for entry in entries if entry.path not in others]

    def update(self, claims: Sequence[Claim]) -> None:
        today = [self._entry(claim) for claim in claims if claim.verdict is not Verdict.STATED]
        rows = [json.dumps(e._asdict(), ensure_ascii=False) for e in sorted(self._kept + today)]
        body = ",".join(f"\n  {row}" for row in rows)
        text = f'{{"bayesproof-baseline": {VERSION}, "claims": [{body}\n]}}\n'
        write_atomically(self._file, text.encode("utf-8", "backslashreplace"))

    def compare(self, claims: Sequence[Claim]) -> list[Standing]:
        """Each entry accounts for one claim, so a second copy of a known mistake is new."""
        standings = [Standing.NEW] * len(claims)
        today = {index: self._entry(claim) for index, claim in enumerate(claims)}
        before = dict(enumerate(self._compared))
        pairs = [pair for key in _KEYS for pair in _pair_by(key, today, before)]
        for index, entry in [*pairs, *_pair_edited(today, before)]:
            verdict = claims[index].verdict
            if verdict is Verdict.UNCHECKED and entry.verdict == _HOLDS:
                standings[index] = Standing.REGRESSED
            elif entry.verdict == _verdict(claims[index]):
                standings[index] = Standing.KNOWN
        return standings

    def _entry(self, claim: Claim) -> Entry:
        left, right = claim.text[: claim.sign].strip(), claim.text[claim.sign :].strip()
        path = self._names.get(claim.path, claim.path)
        return Entry(path, left, right, _verdict(claim), claim.fingerprint)


def read(file: Path) -> list[Entry]:
    try:
        stored = json.loads(file.read_bytes())
        version = stored["bayesproof-baseline"]
        entries = [Entry(**row) for row in stored["claims"]] if version == VERSION else None
        if not all(isinstance(field, str) for entry in entries or () for field in entry):
            raise TypeError
    except FileNotFoundError:
        raise InputError(f"{file}: no such baseline; --update-baseline records one") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        where = f"{file}:{error.lineno}" if isinstance(error, json.JSONDecodeError) else file
        raise InputError(f"{where}: not a baseline; repair or remove it") from None
    if entries is None:
        raise InputError(f"{file}: the baseline has version {version!r}; only {VERSION} is read")
    return entries


def _verdict(claim: Claim) -> str:
    """Proved and confirmed are one, so that a better prover does not rewrite the file."""
    return _HOLDS if claim.verdict.holds else claim.verdict.value


_KEYS: tuple[Callable[[Entry], Hashable], ...] = (
    lambda entry: (entry.id, entry.verdict, entry.path),
    lambda entry: (entry.id, entry.verdict),
    lambda entry: (entry.id, entry.path),
    lambda entry: entry.id,
)


def _pair_by(
    key: Callable[[Entry], Hashable], today: dict[int, Entry], before: dict[int, Entry]
) -> list[tuple[int, Entry]]:
    """Take the claims and entries that agree in `key` out of both tables."""
    waiting = defaultdict(list)
    for index, entry in before.items():
        waiting[key(entry)].append(index)
    pairs = []
    for index, entry in list(today.items()):
        if partners := waiting.get(key(entry)):
            del today[index]
            pairs.append((index, before.pop(partners.pop())))
    return pairs


def _pair_edited(today: dict[int, Entry], before: dict[int, Entry]) -> list[tuple[int, Entry]]:
    """Trace new claims to vanished entries of their file, or of a file that has been renamed.

    The most similar pair goes first, and claims that still hold take part, so that an entry is
    not blamed on a bystander. An edited refutation is always new.
    """
    if not any(entry.verdict == Verdict.UNCHECKED for entry in today.values()):
        return []
    files = {entry.path for entry in today.values()}
    vanished = defaultdict(list)
    for index, entry in before.items():
        vanished[entry.path if entry.path in files else None].append((index, _shape(entry)))
    shapes = {index: _shape(entry) for index, entry in today.items()}
    candidates = [
        (-similarity, new, old)
        for new, entry in today.items()
        for old, shape in vanished[entry.path] + vanished[None]
        if (similarity := _similarity(shapes[new], shape)) >= _SIMILAR
    ]
    pairs = []
    for _, new, old in sorted(candidates):
        if new in today and old in before:
            claim, entry = today.pop(new), before.pop(old)
            if claim.verdict == Verdict.UNCHECKED:
                pairs.append((new, entry))
    return pairs


class _Shape(NamedTuple):
    """A link's sides, but for one as common as `= 0`, and its symbols singly and in pairs."""

    sides: frozenset[Hashable]
    pieces: frozenset[Hashable]


def _shape(entry: Entry) -> _Shape:
    left, right = (tuple(_TOKEN.findall(side)) for side in (entry.left, entry.right))
    sides = frozenset(side for side in (left, right) if len(side) > _TRIVIAL_SIDE)
    return _Shape(sides, frozenset((*left, *right, *pairwise(left + right))))


def _similarity(one: _Shape, other: _Shape) -> float:
    """From 0 to 1. Links that share a whole side are similar, whatever became of the other."""
    share = 2 * len(one.pieces & other.pieces) / (len(one.pieces) + len(other.pieces) or 1)
    return max(share, _SIMILAR) if one.sides & other.sides else share
