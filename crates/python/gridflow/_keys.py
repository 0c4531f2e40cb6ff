"""Keywords as the text of a problem file, so that the library alone says what they mean."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._arrays import exact, is_array, is_instance, is_missing, objects
from ._data import is_moment
from ._errors import Error
from ._labels import is_labelled, label_text

DEEPEST = 8


def to_lines(keys: Mapping[str, object]) -> list[tuple[str, str]]:
    """A line for each keyword and each rule, with its name, so that the line of a fault tells its place."""
    entries: list[tuple[list[str], object]] = []
    for keyword, value in keys.items():
        # Only these hold tables whose keys have a `-`. The keys of other tables are the user's labels.
        if keyword == "read":
            value = _with_dashes(value)
        elif keyword == "lines" and isinstance(value, list | tuple):
            value = [_with_dashes(family) for family in value]
        elif keyword == "data" and isinstance(value, Mapping):
            value = {name: _with_dashes(file) for name, file in value.items()}
        if keyword in ("data", "variables", "let", "rules") and isinstance(value, Mapping) and value:
            entries += [([keyword, str(name)], item) for name, item in value.items() if item is not None]
        else:
            entries.append(([keyword], value))
    lines = []
    for path, value in entries:
        key = ".".join(map(_quoted, [path[0].replace("_", "-"), *path[1:]]))
        try:
            lines.append((".".join(path), f"{key} = {_text(value, 0)}\n"))
        except Error as error:
            error.keyword = ".".join(path)
            raise
    return lines


def _with_dashes(table: object) -> object:
    if isinstance(table, Mapping):
        return {str(key).replace("_", "-"): value for key, value in table.items()}
    return table


def _quoted(text: str) -> str:
    # JSON's escapes are TOML's too, but it leaves one control character as it is.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _text(value: Any, depth: int) -> str:
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fsdecode(value))
    if is_moment(value):
        return _quoted(label_text(value))
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real | Decimal):
        if value == math.inf:
            return '"any"'
        return str(value if isinstance(value, np.floating | Decimal) else float(value)).lower()
    if depth == DEEPEST:
        raise Error(f"the value is nested more than {DEEPEST} deep")
    if is_instance(value, "pandas", "Series"):
        if not value.index.is_unique:
            raise Error("the series has a label twice", "make each label unique")
        if is_labelled(value.index):
            pairs = zip(value.index, objects(exact(value)), strict=True)
            value = {label: entry for label, entry in pairs if not is_missing(entry)}
        elif value.dtype.kind == "M":
            value = list(value)
    if is_array(value) and not is_instance(value, "pandas", "DatetimeIndex"):
        if np.ma.is_masked(value):
            raise Error("the array has masked entries", "fill them")
        value = exact(value)
        if value.ndim == 0:
            return _text(value[()], depth + 1)
        if value.dtype.kind in "biu" or (value.dtype == np.float64 and np.isfinite(value).all()):
            # A mask among the keys is a table of amounts.
            return json.dumps((value.astype(np.uint8) if value.dtype.kind == "b" else value).tolist())
    if isinstance(value, Mapping):
        entries = [(_quoted(label_text(key)), item) for key, item in value.items() if item is not None]
        return "{" + ", ".join(f"{key} = {_text(item, depth + 1)}" for key, item in entries) + "}"
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return "[" + ", ".join(_text(item, depth + 1) for item in value) + "]"
    raise Error(f"a problem cannot hold a {type(value).__name__}", "give text, a number, a list or a dict")
