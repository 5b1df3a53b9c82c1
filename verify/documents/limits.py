"""How much a document may ask of the reader. Each limit is far above what real books need."""

TEXT_SIZE = 16_000_000
"""Bytes in a file, or characters in the Markdown cells of a notebook."""

LINES = 500_000
"""Lines in a file, and also its formulas, headings and passages of prose together."""

NOTEBOOK_SIZE = 100_000_000
"""Bytes in a notebook, most of which are outputs that are not read."""

HEADER_SIZE = 100_000
"""Characters in a YAML header or configuration file."""

FORMULA_TOKENS = 20_000
"""Tokens in one formula, after expansion."""

PASSAGE_SIZE = 1_000_000
"""Characters or tokens in a formula or a conditional, past which the file is refused."""

DOCUMENT_TOKENS = 8_000_000
"""Tokens in all the formulas of a file, which take about 100 bytes each."""

BRACKET_DEPTH = 100
"""Brackets and braces open at once in a formula."""

CALL_EXPANSIONS = 1_000
"""Macros expanded on behalf of one call that the author wrote."""

CALL_TOKENS = 200_000
"""Tokens produced on behalf of one call that the author wrote."""

FILE_TOKENS = 1_000_000
"""Tokens that a file's macros may produce or reread, plus `TOKENS_PER_CHARACTER` of its length."""

TOKENS_PER_CHARACTER = 4

FILE_DEPTH = 20
"""Files that include one another, or fenced blocks that hold one another."""

INCLUSIONS = 2_000
"""Files read on behalf of one document, each repetition counted."""
