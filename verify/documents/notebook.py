"""Takes the Markdown out of a Jupyter notebook."""

import json

from ...derive.errors import InputError


def markdown_cells(source: str, path: str) -> list[str]:
    """The text of every cell in order, which is empty for a cell that is not Markdown."""
    try:
        notebook = json.loads(source)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not a notebook: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: not a notebook: its JSON is too deep or too large") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InputError(f"{path}: not a notebook in format 4: it has no list of cells")
    return [_text(cell, f"{path}: cell {number}") for number, cell in enumerate(cells, 1)]


def _text(cell: object, place: str) -> str:
    match cell:
        case {"cell_type": "markdown", "source": str(text)}:
            lines = [text]
        case {"cell_type": "markdown", "source": list(lines)}:
            pass
        case {"cell_type": str(kind)} if kind != "markdown":
            return ""
        case _:
            raise InputError(f"{place} has no type or no source")
    if not all(isinstance(line, str) for line in lines):
        raise InputError(f"{place} has a source that is not text")
    # JSON can spell half of a surrogate pair, which no report could print.
    return "".join(lines).encode(errors="replace").decode()
