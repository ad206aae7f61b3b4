from typing import NamedTuple


class Drawing(NamedTuple):
    """A square SVG's side, and the path of its dark cells."""

    side: int
    path: str


def drawing_of(text: str) -> Drawing:
    from qrcode import QRCode

    code = QRCode()
    code.add_data(text)
    rows = code.get_matrix()
    cells = ((x, y) for y, row in enumerate(rows) for x, is_dark in enumerate(row) if is_dark)
    return Drawing(len(rows), "".join(f"M{x} {y}h1v1h-1z" for x, y in cells))
