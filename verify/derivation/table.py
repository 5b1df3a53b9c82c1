"""Columns of exact numbers from a CSV file, as spreadsheets save it."""

import csv
import gc
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, islice, repeat
from pathlib import Path

from ...derive import model_names, parse_number
from ...derive.derivation import Number
from ...derive.errors import InputError

LARGEST_FILE = 100 * 2**20
_HEADING_WITHIN = 50
_DELIMITERS = ",;\t|"
_PLAIN = {m: re.compile(rf"(-?[0-9]{{1,30}})(?:[{m}](?:0+|([0-9]{{1,30}})))?") for m in ".,"}
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?"),
}
_SUMMARY = re.compile(
    r"(grand |sub)?totals?|sum|mean|average|[合总總小][计計]|平均值?", re.IGNORECASE
)


def read_columns(
    path: Path, lines: Sequence[str], encoding: str = "utf-8", mark: str | None = None
) -> dict[str, list[Number]]:
    """The columns that a model's `lines` name."""
    unknowns = {model_names([line])[0] for line in lines[:-1]}
    names = [name for name in model_names([*lines[-1:], *lines[:-1]]) if name not in unknowns]
    return read_table(path, names, encoding, mark)


@contextmanager
def _without_collection() -> Iterator[None]:
    """The garbage collector would scan a million new fractions again and again, for nothing."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collection()
def read_table(
    path: Path,
    names: Sequence[str],
    encoding: str = "utf-8",
    mark: str | None = None,
    only: bool = False,
) -> dict[str, list[Number]]:
    """The columns whose headings are among `names`. Rows above the headings are titles.

    With `only`, a file of one column gives the one name its values, whatever its heading.
    `mark` is the decimal mark. Without it the numbers must show which it is.
    """
    text = _text(path, encoding)
    try:
        delimiter, skipped, width, places = _headings(path, text, names, only)
        rows = _rows(text, delimiter)
        lines, cells = _cells(path, islice(rows, skipped, None), width, places, skipped)
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV file: {error}") from None
    if not lines:
        raise InputError(f"{path}: there are no values under the headings")
    distinct = list(dict.fromkeys(chain(*cells)))
    cleaned = list(map(str.strip if text.isascii() else _clean, distinct))
    mark = mark or _decimal_mark(path, cleaned, delimiter)
    numbers: list[Number] = []
    try:
        numbers.extend(map(_number, cleaned, repeat(mark)))
    except InputError as error:
        cell = distinct[len(numbers)]
        name, column = next((n, c) for n, c in zip(places, cells, strict=True) if cell in c)
        why = error if _clean(cell) else "the cell is empty; fill it in or delete the row"
        raise InputError(f"{path}:{lines[column.index(cell)]}: column {name}: {why}") from None
    value = dict(zip(distinct, numbers, strict=True)).__getitem__
    return {name: list(map(value, column)) for name, column in zip(places, cells, strict=True)}


def _text(path: Path, encoding: str) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise InputError(f"{path}: larger than the limit of {LARGEST_FILE >> 20} MB")
        if content.startswith(b"PK\x03\x04"):
            raise InputError(f"{path}: this is a workbook; save the sheet as CSV")
        text = content.decode(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror} (--data takes NAME=V,V,... or a file)"
        ) from None
    except LookupError:
        raise InputError(f"--encoding: there is no encoding {encoding!r}") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path}: not {encoding.upper()} text; name its encoding with --encoding")
    return text


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _clean(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("\u200b", "")
    return cell.strip()


def _headings(
    path: Path, text: str, names: Sequence[str], only: bool
) -> tuple[str, int, int, dict[str, int]]:
    """The delimiter, the rows down to the headings, their number, and each name's column.

    The heading row is the one with most of the names, and of those the widest and then the last.
    """
    best, rank, widest = None, (0, 0, 0), []
    for delimiter in _DELIMITERS:
        for count, row in enumerate(islice(_rows(text[: 2**16], delimiter), _HEADING_WITHIN), 1):
            headings = [_clean(cell) for cell in row]
            places = {name: k for name in names if (k := _place(name, names, headings)) is not None}
            widest = max(widest, [h for h in headings if h], key=len)
            if places and (len(places), len(row), count) > rank:
                rank, best = (len(places), len(row), count), (delimiter, count, headings, places)
    if best:
        delimiter, count, headings, places = best
        for name, place in places.items():
            if headings.count(headings[place]) > 1:
                raise InputError(f"{path}:{count}: two columns are headed {name}")
        # With a single column, a comma in a row can only be part of a number.
        return delimiter if len(headings) > 1 else ";", count, len(headings), places
    if only and len(widest) == 1:
        first = _clean(text.lstrip().partition("\n")[0]).strip('"')
        above = text[: len(text) - len(text.lstrip())].count("\n")
        return ";", above + (not re.match(r"[-+.]?\d", first)), 1, {names[0]: 0}
    if not widest:
        raise InputError(f"{path}: the file is empty")
    raise InputError(
        f"{path}: no column is headed {' or '.join(names) or 'with a name of the model'}; it has "
        f"{', '.join(widest[:8])[:200]}. Choose one with --data NAME=FILE:HEADING"
    )


def _place(name: str, names: Sequence[str], headings: list[str]) -> int | None:
    """A heading may differ from the name in case, where that cannot be another name's."""
    if _clean(name) in headings:
        return headings.index(_clean(name))
    alike = [
        k for k, h in enumerate(headings) if h.casefold() == name.casefold() and h not in names
    ]
    return alike[0] if len(alike) == 1 else None


def _cells(
    path: Path, rows: Iterator[list[str]], width: int, places: dict[str, int], skipped: int
) -> tuple[list[int], list[list[str]]]:
    """The numbers of the rows that hold anything, and the wanted columns."""
    lines: list[int] = []
    columns: list[tuple[int, list[str]]] = [(place, []) for place in places.values()]
    row = last = []
    for line, row in enumerate(rows, skipped + 1):
        if not (row and (row[0].strip() or "".join(row).strip())):
            continue
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise InputError(f"{path}:{line}: the row has more cells than there are headings")
            row += [""] * (width - len(row))
        lines.append(line)
        last = row
        for place, column in columns:
            column.append(row[place])
    if word := next((cell for cell in last if _SUMMARY.fullmatch(_clean(cell).rstrip(":"))), None):
        raise InputError(f"{path}:{lines[-1]}: the row {word!r} is no observation; delete it")
    return lines, [column for _, column in columns]


def _decimal_mark(path: Path, cells: list[str], delimiter: str) -> str:
    """The mark under which every cell is a number. 1,234 alone does not show it."""
    commas = [cell for cell in cells if "," in cell]
    if any(not _GROUPED["."].fullmatch(cell) for cell in commas):
        return ","
    if not commas and delimiter != ";":
        return "."
    points = [cell for cell in cells if "." in cell]
    if any(not _GROUPED[","].fullmatch(cell) for cell in points) or not (commas or points):
        return "."
    raise InputError(
        f"{path}: {(commas or points)[0]} may be a decimal or a number of thousands; "
        "give the decimal mark with --decimal . or --decimal ,"
    )


def _number(cell: str, mark: str) -> Number:
    if plain := _PLAIN[mark].fullmatch(cell):
        whole, decimals = plain.groups()
        return Fraction(int(whole + decimals), 10 ** len(decimals)) if decimals else int(whole)
    if cell.upper() in ("TRUE", "FALSE"):
        return int(cell.upper() == "TRUE")
    if cell.endswith("%"):
        return Fraction(_number(cell[:-1].strip(), mark), 100)
    if re.fullmatch(r"\d+/\d+", cell):
        raise InputError(f"{cell!r} may be a date; write it as a decimal")
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-+\d{mark}]", "", cell)
    elif mark == "," and "." in cell:
        raise InputError(f"{cell!r} has a decimal point, and other cells have a decimal comma")
    return parse_number(cell.replace(mark, "."))
