"""How large a file may be. Each limit is well above the largest real product information."""

from grounding.errors import LimitExceeded

FILE_BYTES = 200_000_000
MARKUP_BYTES = 20_000_000  # HTML, XML, Markdown and text, and the XML inside a Word file
UNZIPPED_BYTES = 500_000_000
PAGES = 2_000
PAGE_POINTS = 5_000  # either side: 176 cm
IMAGE_PIXELS = 200_000_000
PAGE_OBJECTS = 500_000
NESTING = 200
TABLE_CELLS = 1_000_000  # with merged cells counted once for each place that they cover


def require(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitExceeded(f"it has {amount:,.0f} {what}, and the limit is {limit:,}")
