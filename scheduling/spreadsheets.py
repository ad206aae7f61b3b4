"""Cells for CSV that people open in a spreadsheet."""

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


def inert(cell: object) -> object:
    """Text that a spreadsheet would execute gets an apostrophe in front. Numbers stay numbers."""
    is_risky = isinstance(cell, str) and cell.lstrip(" ").startswith(_STARTS_A_FORMULA)
    return f"'{cell}" if is_risky else cell
