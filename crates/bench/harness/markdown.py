"""Tables, and the figures in them."""

from collections.abc import Iterable, Sequence


def table(header: str, rows: Iterable[Sequence[str]]) -> str:
    """The header's titles are parted by `|`. One that ends in `:` heads figures, set to the right."""
    titles = [title.strip() for title in header.split("|")]
    rule = ["---:" if title.endswith(":") else "---" for title in titles]
    lines = [[title.removesuffix(":") for title in titles], rule, *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def figure(number: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{number:,.0f}" if number >= 100 else f"{number:.{max(0, 2 - exponent(number))}f}"


def exponent(number: float) -> int:
    return int(f"{number:.2e}".partition("e")[2])


def times(ratio: float) -> str:
    return f"{ratio:.{1 if ratio >= 10 else 2}f}×"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
