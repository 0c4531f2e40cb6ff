"""What every suite is given, and what every suite provides."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from .instances.cache import Cache
from .tools import Tools

Row = TypeVar("Row")
Result = TypeVar("Result")

# Rounds of up to this many seconds are repeated in full.
QUICK_ROUND = 1.5


@dataclass(frozen=True)
class Context:
    tools: Tools
    cache: Cache
    scale: float
    seed: int
    repeats: int
    dinic_cap: float
    quick: bool
    maps: Path | None
    baseline: Path | None

    def rounds_for(self, seconds: float) -> int:
        """How often in all to make a measurement that takes this long: slow ones get fewer rounds."""
        return max(1, min(self.repeats, int(self.repeats * QUICK_ROUND / seconds)))

    def best_of(self, attempt: Callable[[], Result], seconds: Callable[[Result], float]) -> Result:
        first = attempt()
        return min([first, *(attempt() for _ in range(1, self.rounds_for(seconds(first))))], key=seconds)


@dataclass(frozen=True)
class Suite(Generic[Row]):
    """Named cases. Each is prepared, and later measured into one `row`, a dataclass of JSON values."""

    name: str
    summary: str
    row: type[Row]
    cases: Callable[[Context], list[str]]
    prepare: Callable[[Context, str], object]
    measure: Callable[[Context, str], Row]
    render: Callable[[dict[str, Row]], str]

    def rows(self, saved: dict[str, dict[str, Any]]) -> dict[str, Row]:
        return {case: self.row(**fields) for case, fields in saved.items()}
