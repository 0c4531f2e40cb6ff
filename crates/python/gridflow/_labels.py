"""Brings series and frames into line with the board, by label."""

import re
import sys
from typing import Any

import numpy as np

from ._arrays import exact, is_instance, is_missing, objects
from ._errors import Error

# For the rows and for the columns: a pandas index, or None.
Axes = list[Any]


def label_text(label: object) -> str:
    """A label of several levels is joined by spaces, like one under two header rows."""
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def is_labelled(index: Any) -> bool:
    """Whether a pandas index is anything but the 0, 1, 2, ... that pandas gives by itself."""
    return not (index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index))))


def is_numbered(index: Any) -> bool:
    """Whether its labels are numbers, so that 0, 1, 2, ... beside it are labels too, and not positions."""
    return index.inferred_type in ("integer", "floating", "mixed-integer", "mixed-integer-float") or (
        index.inferred_type == "categorical" and is_numbered(index.categories)
    )


def aligned(value: Any, number: int, axis: Any, keyword: str) -> Any:
    """A series or frame with its rows, or columns if `number` is 1, in the order of `axis`."""
    own = value.axes[number]
    if own.equals(axis):
        return value
    if not (is_labelled(own) or is_numbered(axis)) or not (is_labelled(axis) or is_numbered(own)):
        return value
    if len(own) == len(axis) and own.is_unique and axis.is_unique:
        positions = own.get_indexer(axis)
        if (positions >= 0).all():
            return value.take(positions, axis=number)
    cause = f"its {('row', 'column')[number]} labels differ from the board's"
    raise Error(cause, "give it the same labels, or pass `to_numpy()` to go by position", keyword=keyword)


def by_node(value: Any, keyword: str) -> Any:
    """A series or frame whose labels are node numbers, in their order. Anything else stays as it is."""
    if is_instance(value, "pandas", "Series", "DataFrame"):
        for number, own in enumerate(value.axes):
            if is_numbered(own):
                if set(own) != set(range(len(own))):
                    raise Error("its labels are not the nodes' numbers", "count them from 0", keyword=keyword)
                value = value.sort_index(axis=number)
    return value


def as_integers(labels: list[str]) -> list[int]:
    """A file's labels if all are integers, and otherwise none."""
    return list(map(int, labels)) if all(re.fullmatch("0|-?[1-9][0-9]*", label) for label in labels) else []


def as_axis(labels: list[str]) -> Any:
    """The same, as an index or None."""
    return sys.modules["pandas"].Index(integers) if (integers := as_integers(labels)) else None


def without_pandas(keys: dict[str, Any]) -> dict[str, Any] | None:
    """The keys, less the frames and the series in `lines`. None if there are none of those."""

    def others(table: dict[str, Any]) -> dict[str, Any]:
        return {
            key: one for key, one in table.items() if not is_instance(one, "pandas", "Series", "DataFrame")
        }

    plain = others(keys)
    has_any = len(plain) < len(keys)
    if isinstance(plain.get("lines"), list | tuple):
        plain["lines"] = families = list(plain["lines"])
        for position, family in enumerate(families):
            if isinstance(family, dict) and len(rest := others(family)) < len(family):
                families[position], has_any = rest | {"max": "any"}, True
    return plain if has_any else None


def align_frames(keys: dict[str, Any], axes: Axes) -> None:
    """Put the frames among the keys in one order. The first with labels sets an axis that is None."""
    for keyword in sorted(keys, key=lambda keyword: (keyword != "board", keyword != "weights")):
        if is_instance(keys[keyword], "pandas", "DataFrame"):
            for number, axis in enumerate(axes):
                own = keys[keyword].axes[number]
                if axis is None or not (is_labelled(axis) or is_numbered(own)):
                    axes[number] = own
                else:
                    keys[keyword] = aligned(keys[keyword], number, axis, keyword)
    for keyword in ("sides", "boundary"):
        if isinstance(keys.get(keyword), dict):
            keys[keyword] = tables = dict(keys[keyword])
            # Each of the two tables has all the board's lines in one direction only.
            for number, name in enumerate(("right", "down")):
                if axes[number] is not None and is_instance(tables.get(name), "pandas", "DataFrame"):
                    tables[name] = aligned(tables[name], number, axes[number], keyword)


def align_series(keys: dict[str, Any], axes: Axes) -> list[bool]:
    """Give each series and index in `lines` the labels of the lines that it is about.

    Returns, for the rows and for the columns, whether one of those looks up their labels.
    """
    is_used = [False, False]
    families = keys.get("lines")
    if isinstance(families, list | tuple):
        keys["lines"] = families = [
            dict(family) if isinstance(family, dict) else family for family in families
        ]
        for family in (family for family in families if isinstance(family, dict)):
            for number, name in enumerate(("rows", "columns")):
                if (
                    axes[number] is not None
                    and is_numbered(axes[number])
                    and (members := _members(family.get(name)))
                ):
                    family[name], is_used[number] = members, True
            for name in ("min", "max", "cost"):
                for number in _axes_of(family) if is_instance(family.get(name), "pandas", "Series") else ():
                    if (labelled := _by_label(family[name], axes[number])) is not None:
                        family[name] = labelled
                        is_used[number] |= isinstance(labelled, dict)
                        break
    return is_used


def _members(groups: Any) -> Any:
    """The labels of an index as texts, since numbers would be positions. None if there is no index."""
    if is_instance(groups, "pandas", "Index"):
        return list(map(label_text, groups))
    if isinstance(groups, dict) and any(is_instance(group, "pandas", "Index") for group in groups.values()):
        return {name: _members(group) or group for name, group in groups.items()}
    return None


def _axes_of(family: dict[str, Any]) -> list[int]:
    """The axes by whose lines a family may take its values."""
    along = family.get("along")
    if isinstance(along, str):
        return [number for number, name in enumerate(("row", "column")) if name == along.strip().lower()]
    if isinstance(along, list | tuple | np.ndarray):
        return [number for number, step in enumerate(along[:2]) if step == 0]
    members = [family.get("rows"), family.get("columns")]
    return [
        number for number, one in enumerate(members) if isinstance(one, str) and one.strip().lower() == "each"
    ]


def _by_label(series: Any, axis: Any) -> Any:
    """As a dict by the axis's own labels, or in the order of lines that have none. None if neither fits."""
    if not series.index.is_unique:
        return None
    if axis is None:
        is_complete = is_numbered(series.index) and set(series.index) == set(range(len(series)))
        return series.sort_index().reset_index(drop=True) if is_complete else None
    if not axis.is_unique or not (is_labelled(series.index) or is_numbered(axis)):
        return None
    if not is_labelled(axis) and series.index.equals(axis) and not series.isna().any():
        return series
    is_days = axis.dtype.kind == "M" and series.index.inferred_type == "date"
    positions = axis.get_indexer(sys.modules["pandas"].to_datetime(series.index) if is_days else series.index)
    if (positions < 0).all() and is_labelled(series.index):
        return None
    labels = [
        axis[position] if position >= 0 else own
        for position, own in zip(positions, series.index, strict=True)
    ]
    entries = zip(labels, objects(exact(series)), strict=True)
    return {label_text(label): entry for label, entry in entries if not is_missing(entry)}
