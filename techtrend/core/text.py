"""Keeping outside text as text, wherever it is shown."""

import re

# Terminal escapes, and the marks that reverse the direction of what follows.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)


def spreadsheet_safe(cell: str) -> str:
    """A spreadsheet would run a text cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
