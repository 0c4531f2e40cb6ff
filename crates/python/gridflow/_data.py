"""The forms in which the extension module reads a model's `data`."""

import datetime
import os
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from ._arrays import Numbers, exact, is_array, is_instance, is_missing, numbers
from ._errors import Error
from ._labels import is_labelled, label_text

# Its name; the columns of a table's keys, or of records; and the values, or the records' headings.
Form = tuple[str, list[Any], Any]


def take_data(keys: dict[str, Any]) -> list[tuple[str, Any]]:
    """Take the entries of `data` from the keys. Those that name a file stay."""
    if not isinstance(keys.get("data"), Mapping):
        return []
    entries = {str(name): value for name, value in keys.pop("data").items() if value is not None}
    files = {name: value for name, value in entries.items() if _names_a_file(value)}
    if files:
        keys["data"] = files
    return [(name, value) for name, value in entries.items() if name not in files]


def _names_a_file(value: object) -> bool:
    return isinstance(value, Mapping) and any(
        isinstance(value.get(key), str | os.PathLike) for key in ("file", "answer")
    )


def is_moment(value: object) -> bool:
    """Whether it is a date or the like, which a model knows by its text."""
    kinds = datetime.date | datetime.time | datetime.timedelta
    return isinstance(value, kinds) or is_instance(value, "pandas", "Period", "Interval")


def plain(value: Any) -> Form:
    """For anything but Python's own texts, numbers, lists and tuples."""
    if is_missing(value):
        return "same", [], ""
    if isinstance(value, np.bool_):
        return "same", [], bool(value)
    if is_moment(value) or isinstance(value, np.datetime64):
        return "same", [], label_text(value)
    if isinstance(value, Real | Decimal):
        return "number", [], value
    if isinstance(value, Mapping):
        present = {key: item for key, item in value.items() if not is_missing(item)}
        is_flat = all(isinstance(key, tuple) for key in present) and len({len(key) for key in present}) == 1
        return (
            "table",
            list(zip(*present, strict=True)) if is_flat else [list(present)],
            list(present.values()),
        )
    if is_instance(value, "pandas", "DataFrame"):
        return _frame(value)
    if is_instance(value, "pandas", "Series") and (is_labelled(value.index) or _is_numeric(value)):
        value = value.dropna()
        return "table", _levels(value.index), _column(value)
    if is_instance(value, "pandas", "Series", "Index"):
        return "list", [], _column(value)
    if is_array(value):
        array = exact(value)
        if array.ndim == 0:
            return "same", [], array[()]
        return "list", [], _column(array) if array.ndim == 1 else list(array)
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return "list", [], list(value)
    raise Error(
        f"a model cannot hold a {type(value).__name__}", "give text, a number, a list, a dict or a frame"
    )


def _is_numeric(series: Any) -> bool:
    inferred = sys.modules["pandas"].api.types.infer_dtype(series)
    return inferred in ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")


def _column(values: Any) -> Numbers:
    array = exact(values)
    if array.dtype.kind in "biuf":
        return numbers(array, "data")
    return list(array if array.dtype.kind == "O" else values)


def _levels(index: Any) -> list[Numbers]:
    return [_column(index.get_level_values(level)) for level in range(index.nlevels)]


def _has_row_labels(frame: Any) -> bool:
    return frame.index.name is not None or frame.index.dtype.kind not in "iu"


def _is_grid(frame: Any) -> bool:
    is_list = not _has_row_labels(frame) and all(isinstance(heading, str) for heading in frame.columns)
    return not is_list and all(_is_numeric(column) for _, column in frame.items())


def _frame(frame: Any) -> Form:
    """Numbers by row and column label, without the gaps; or else a record for each row."""
    if _is_grid(frame):
        rows, columns = np.nonzero(frame.notna().to_numpy())
        keys = _levels(frame.index.take(rows)) + _levels(frame.columns.take(columns))
        return "table", keys, _column(exact(frame)[rows, columns])
    headings, cells = list(map(label_text, frame.columns)), [_column(column) for _, column in frame.items()]
    if _has_row_labels(frame):
        for level, name in reversed(list(enumerate(frame.index.names))):
            if name not in frame.columns:
                headings.insert(
                    0, label_text(name or ("index" if frame.index.nlevels == 1 else f"level_{level}"))
                )
                cells.insert(0, _column(frame.index.get_level_values(level)))
    return "records", cells, headings


def spell_labels(data: list[tuple[str, Any]], numeric_labels: list[set[Any]]) -> dict[str, Any]:
    """Replace keys that are a board's numeric labels by their texts, and return the numbers by those.

    In a model, a number that indexes a row is its position, and only a text is its label.
    """
    spelled: dict[str, Any] = {}

    def texts(labels: Any) -> dict[Any, str]:
        own = next((one for one in numeric_labels if one.issuperset(labels)), ())
        spelled.update((label_text(label), label) for label in own)
        return {label: label_text(label) for label in own}

    def spell(labels: Any) -> list[Any]:
        names = texts(labels)
        return [names.get(label, label) for label in labels]

    for position, (name, value) in enumerate(data if any(numeric_labels) else ()):
        if isinstance(value, Mapping):
            if value and all(isinstance(key, tuple) for key in value) and len(set(map(len, value))) == 1:
                keys: Any = zip(*map(spell, zip(*value, strict=True)), strict=True)
            else:
                keys = spell(value)
            value = dict(zip(keys, value.values(), strict=True))
        elif is_instance(value, "pandas", "Series", "DataFrame"):
            for number, axis in enumerate(value.axes if value.ndim == 1 or _is_grid(value) else ()):
                for level in range(axis.nlevels):
                    if names := texts(axis.unique(level)):
                        place = {("index", "columns")[number]: names}
                        value = value.rename(**place, level=level if axis.nlevels > 1 else None)
        data[position] = name, value
    return spelled


def moments(data: list[tuple[str, Any]]) -> dict[str, Any]:
    """The dates and the like that label the data, by their texts, so that an answer can name them again."""
    found: dict[str, Any] = {}
    for _, value in data:
        groups: list[Any] = [value] if isinstance(value, list | tuple | Mapping) else []
        first = next(iter(value), None) if groups else None
        if isinstance(first, tuple | Mapping):
            rows = (
                row.values() if isinstance(row, Mapping) else row
                for row in value
                if isinstance(row, tuple | Mapping)
            )
            groups = list(zip(*rows, strict=False))
        elif is_instance(value, "pandas", "Index"):
            groups.append(value)
        elif is_instance(value, "pandas", "Series", "DataFrame"):
            groups += [axis.unique(level) for axis in value.axes for level in range(axis.nlevels)]
            groups += [value] if value.ndim == 1 else [column for _, column in value.items()]
        for group in groups:
            if is_moment(next(iter(group), None)):
                found.update((label_text(one), one) for one in set(filter(is_moment, group)))
    return found
