"""The result of a problem."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error
from ._families import Family, to_series
from ._kept import KeptReport, is_shown
from ._labels import Axes

if TYPE_CHECKING:
    import pandas

Place = list[int]


class Result:
    """A checked result. Each field of its JSON is an attribute, which is None where the JSON leaves it out.

    A whole number is an exact `int`, and any other the nearest `float`. `to_json` has all the digits.
    """

    __module__ = "gridflow"

    format: int
    name: str
    kind: str | None
    status: str
    value: int | float | None
    values: list[int | float | None] | None
    bound: int | float | None
    count: int | None
    amounts: list[int] | None
    segments: list[dict[str, Any]] | None
    pairs: list[list[Any]] | None
    paths: list[list[Place]] | None
    rectangles: list[list[int]] | None
    sides: list[list[Place | None]] | None
    flow: list[list[int | float]] | None
    variables: dict[str, Any] | None
    reduction: dict[str, Any] | None
    what_if: Any
    labels: dict[str, list[str]] | None
    always: list[Any] | None
    never: list[Any] | None
    unique: bool | None
    another: dict[str, Any] | None
    solution: int | None
    all_listed: bool | None
    certificate: dict[str, Any] | None
    reason: str | None
    search: str | None
    warnings: list[str]
    stats: dict[str, Any] | None

    def __init__(
        self, report: _native.Report | KeptReport, axes: Axes, warnings: list[str], originals: dict[str, Any]
    ) -> None:
        self._originals = originals
        self._report = report
        self._axes = axes
        self.warnings = warnings
        vars(self).update(report.figures())

    if not TYPE_CHECKING:
        # The JSON holds the proof too, so it is made only when one of its larger fields is asked for.
        def __getattr__(self, name: str) -> Any:
            if not name.startswith("_") and (name in self._fields or name in Result.__annotations__):
                return self._fields.get(name)
            raise AttributeError(f"a result has no attribute {name!r}", name=name, obj=self)

    def __reduce__(self) -> tuple[Any, ...]:
        report = (
            self._report if isinstance(self._report, KeptReport) else KeptReport(self._report, self._families)
        )
        return Result, (report, self._axes, self.warnings, self._originals)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *Result.__annotations__})

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    @cached_property
    def _parts(self) -> tuple[str, NDArray[np.intp], NDArray[np.intp], NDArray[np.uint64]] | None:
        return self._report.parts()

    @cached_property
    def _families(self) -> dict[str, Family]:
        return self._report.families([None if axis is None else list(axis) for axis in self._axes])

    def __getitem__(self, name: str) -> Any:
        """A model's shown variable or `let`: a series by its loop names, or a number if it has no loop."""
        if name in self._families:
            return to_series(name, self._families[name], self._originals)
        if "" in self._families and name in (values := self._named_values):
            return values[name]
        shown = ", ".join(f"`{one}`" for one in self._families if one)
        raise KeyError(f"{self!r} has no `{name}`" + (f"; it shows {shown}" if shown else ""))

    @cached_property
    def _named_values(self) -> dict[str, int | float]:
        """The variables of an LP or MPS file are one family without a name."""
        return dict(zip(*self._families[""][1:], strict=True))

    # Without this, Python would iterate by asking for the items 0, 1, 2 and so on.
    __iter__ = None

    @cached_property
    def cells(self) -> NDArray[np.intp] | None:
        """The row and column of each chosen cell, from 0, in an array of two columns."""
        return self._parts[2].reshape(-1, 2).copy() if self._parts and self._parts[0] == "cell" else None

    @cached_property
    def mask(self) -> NDArray[np.bool_] | None:
        """In the board's shape, True on the cells that are chosen or that a part of the answer holds."""
        shape = self._report.shape()
        if shape is None or self._parts is None:
            return None
        mask = np.zeros(shape, np.bool_)
        places = self._parts[2]
        mask[places[0::2], places[1::2]] = True
        return mask

    def to_frame(self, name: str | None = None) -> "pandas.DataFrame":
        """A line for each cell of the answer: its `row` and `column`, by label or else by position from 0.

        Chosen cells have their `amount`. The cells of other answers are led by the number of their `pair`,
        `path`, `segment`, `rectangle` or `side`. Where the rules weigh cells, `weight` follows.

        For a model, a line for each member of the family `name` that is not 0: its loop names, and its value
        under that name. If one family is shown, it needs no name.
        """
        import pandas

        if name is not None or (self._parts is None and self._families):
            return self._family_frame(name)
        labels = self._report.labels()
        if labels is None or self._parts is None:
            raise Error(f"there is no answer on a board: {self!r}")
        part, positions, places, amounts = self._parts
        columns: dict[str, Any] = {} if part == "cell" else {part: positions}
        for number, heading in enumerate(("row", "column")):
            lines = places[number::2]
            if self._axes[number] is not None:
                columns[heading] = self._axes[number].to_flat_index()[lines]
            else:
                columns[heading] = pandas.Index(labels[number])[lines] if labels[number] else lines
        if part == "cell":
            columns["amount"] = amounts if (amounts >> np.uint64(63)).any() else amounts.astype(np.int64)
        if (weights := self._report.weights()) is not None:
            columns["weight"] = weights
        return pandas.DataFrame(columns)

    def _family_frame(self, name: str | None) -> "pandas.DataFrame":
        import pandas

        if name is None and len(self._families) > 1:
            raise Error(
                f"the model shows {len(self._families)} names", f"choose one of {', '.join(self._families)}"
            )
        name = next(iter(self._families)) if name is None else name
        values = self[name]
        if not isinstance(values, pandas.Series):
            return pandas.DataFrame({name: [values]})
        return values[values != 0].reset_index(name=name or "value")

    def to_json(self) -> str:
        """What `gridflow solve --format json` prints."""
        return self._report.json()

    def to_dict(self) -> dict[str, Any]:
        """The JSON, as plain dicts and lists."""
        return dict(json.loads(self.to_json()))

    def draw(self, path: str | os.PathLike[str], *, proof: bool = False) -> None:
        """Write the answer on its board to an `.svg` or `.png` file; with `proof`, its certificate too."""
        Path(path).write_bytes(self._report.picture(path, proof))

    def _repr_svg_(self) -> str | None:
        return self._report.picture("answer.svg", False).decode() if is_shown(self._report.shape()) else None

    def __str__(self) -> str:
        return self._report.text().rstrip("\n")

    def __repr__(self) -> str:
        names = ["status", "value", "count", "reason", *(["bound"] if self.status == "limit" else [])]
        shown = [f"{name}={value!r}" for name in names if (value := getattr(self, name)) is not None]
        return f"Result(kind={self.kind!r}, {', '.join(shown)})"
