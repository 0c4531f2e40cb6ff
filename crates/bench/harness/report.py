"""Keeps the results as JSON, and renders whatever has been measured."""

import json
import re
from pathlib import Path
from typing import Any

from . import chart, headline
from .context import Suite
from .markdown import paragraphs, table
from .suites import (
    batch,
    boards,
    kinds,
    models,
    peers,
    petgraph,
    planners,
    programs,
    python,
    scaling,
    searches,
    specialists,
    unseen,
    wards,
)
from .tools import ROOT

SUITES: dict[str, Suite[Any]] = {
    suite.name: suite
    for suite in (
        specialists.SUITE,
        models.SUITE,
        programs.SUITE,
        planners.SUITE,
        searches.SUITE,
        wards.SUITE,
        boards.SUITE,
        peers.SUITE,
        unseen.SUITE,
        scaling.SUITE,
        kinds.SUITE,
        batch.SUITE,
        petgraph.SUITE,
        python.SUITE,
    )
}


class Results:
    """A JSON object for each suite, from case to row, and one for the machine."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder

    def load(self, name: str) -> dict[str, Any]:
        path = self.folder / f"{name}.json"
        return dict(json.loads(path.read_text())) if path.exists() else {}

    def save(self, name: str, rows: dict[str, Any]) -> None:
        draft = self.folder / "draft"
        draft.write_text(json.dumps(rows, indent=1) + "\n")
        draft.replace(self.folder / f"{name}.json")

    def blocks(self) -> dict[str, str]:
        """The Markdown of every suite that has results, and of the machine."""
        measured = {name: suite.rows(rows) for name, suite in SUITES.items() if (rows := self.load(name))}
        blocks = {name: SUITES[name].render(rows) for name, rows in measured.items()}
        if summary := headline.render(measured, peers.BOARDS):
            blocks = {"headline": summary, **blocks}
        if machine := self.load("machine"):
            blocks["machine"] = table("Item | Used", list(machine.items()))
        return blocks

    def write_chart(self, folder: Path) -> None:
        if rows := self.load("peers"):
            (folder / "performance.svg").write_text(chart.draw(peers.SUITE.rows(rows)), encoding="utf-8")

    def write_report(self) -> str:
        """Write report.md and the chart beside the results, and return the report."""
        report = paragraphs(*(f"## {name}\n\n{block}" for name, block in self.blocks().items()))
        (self.folder / "report.md").write_text(report + "\n", encoding="utf-8")
        self.write_chart(self.folder)
        return report

    def publish(self) -> None:
        """Rewrite the manual's chart, and each of its marked blocks whose suite has results."""
        blocks = self.blocks()
        for path in (ROOT / "docs/performance.md", ROOT / "docs/benchmarks.md"):
            page = path.read_text(encoding="utf-8")
            for name, block in blocks.items():
                if found := re.search(f"<!-- bench:{name} -->(.*)<!-- /bench:{name} -->", page, re.DOTALL):
                    page = f"{page[: found.start(1)]}\n\n{block}\n\n{page[found.end(1) :]}"
            path.write_text(page, encoding="utf-8")
        self.write_chart(ROOT / "docs")
