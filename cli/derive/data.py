"""What the `--data` options give: values written inline, or columns of CSV files."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from ...derive import parse_number
from ...derive.derivation import Number
from ...derive.errors import InputError
from ...verify.derivation.table import read_columns, read_table


def read_data(
    items: Sequence[str], lines: Sequence[str], encoding: str = "utf-8", mark: str | None = None
) -> dict[str, list[Number]]:
    """Each item is `NAME=V,V,...`, `FILE`, `NAME=FILE` or `NAME=FILE:HEADING`.

    A whole file gives those of its columns that the model's `lines` name.
    """
    data: dict[str, list[Number]] = {}
    for item in items:
        named = re.fullmatch(r"\s*([^\W\d]\w*)\s*[=＝](.*)", item, re.DOTALL)
        if named and not _is_file(item):
            name = unicodedata.normalize("NFKC", named[1])
            found = {name: _values(name, named[2], encoding, mark)}
        else:
            found = read_columns(Path(item), lines, encoding, mark)
        for name in found.keys() & data.keys():
            raise InputError(f"--data gives {name} twice")
        data |= found
    return data


def _is_file(text: str) -> bool:
    try:
        return Path(text).exists() and not Path(text).is_dir()
    except (OSError, ValueError):
        return False


def _values(name: str, text: str, encoding: str, mark: str | None) -> list[Number]:
    path, _, heading = text.rpartition(":")
    if heading and path and not _is_file(text) and _is_file(path):
        return read_table(Path(path), [heading], encoding, mark)[heading]
    if text.lower().endswith((".csv", ".tsv", ".txt")) or (
        not text[:1].isdigit() and _is_file(text)
    ):
        return read_table(Path(text), [name], encoding, mark, only=True)[name]
    values = []
    cells = re.sub(r"[\[\]]", "", text.replace("，", ",").replace("、", ",")).split(",")
    for place, cell in enumerate(cells, 1):
        try:
            values.append(parse_number(cell.strip()))
        except InputError as error:
            raise InputError(f"--data {name}, value {place}: {error}") from None
    return values
