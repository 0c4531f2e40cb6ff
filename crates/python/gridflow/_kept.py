"""What a result keeps of the extension module's report when it is pickled."""

import os
from pathlib import Path
from typing import Any

from . import _native
from ._errors import Error
from ._families import Family

# A notebook keeps the picture in its file, and a pickle holds two, so a larger board goes without.
MOST_CELLS_SHOWN = 250_000


def is_shown(shape: tuple[int, int] | None) -> bool:
    return shape is not None and shape[0] * shape[1] <= MOST_CELLS_SHOWN


class KeptReport:
    """Answers the same calls as the report that it was made from."""

    def __init__(self, report: _native.Report, families: dict[str, Family]) -> None:
        calls = ("figures", "shape", "labels", "parts", "weights", "json", "text")
        self._answers = {call: getattr(report, call)() for call in calls} | {"families": families}
        self._pictures: list[bytes | Error] = []
        for proof in (False, True) if is_shown(report.shape()) else ():
            try:
                self._pictures.append(report.picture("answer.svg", proof))
            except Error as error:
                self._pictures.append(error)

    def __getattr__(self, call: str) -> Any:
        if call.startswith("_") or call not in self._answers:
            raise AttributeError(call)
        return lambda *_: self._answers[call]

    def picture(self, name: str | os.PathLike[str], proof: bool) -> bytes:
        if not self._pictures or Path(name).suffix.lower() != ".svg":
            cause = f"a pickled result has only SVG pictures, of boards with up to {MOST_CELLS_SHOWN:,} cells"
            raise Error(cause, "draw the result before you pickle it")
        picture = self._pictures[bool(proof)]
        if isinstance(picture, Error):
            raise picture
        return picture
