"""Takes boards and weights out of the keywords, to pass them as arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Numbers, is_instance, numbers, packed
from ._errors import Error

MOST_SYMBOLS = 255

# For the rows and for the columns: a pandas index, or None.
Axes = list[Any]


@dataclass
class Table:
    """A board, its weights or both. The board is `rows` of text, or `codes` that index `symbols`."""

    shape: tuple[int, int]
    axes: Axes
    weights: Numbers | None = None
    rows: list[str] | None = None
    symbols: list[str] = field(default_factory=list)
    codes: NDArray[np.uint8] | None = None
    board_is_in_keys: bool = False

    def label_texts(self) -> tuple[list[str] | None, ...]:
        return tuple(None if axis is None else [_label(label) for label in axis] for axis in self.axes)


def _label(label: object) -> str:
    """A label of several levels is joined by spaces, like one under two header rows."""
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def is_labelled(index: Any) -> bool:
    """Whether a pandas index is anything but the 0, 1, 2, ... that pandas gives by itself."""
    return not (index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index))))


def take_table(keys: dict[str, Any]) -> Table | None:
    """Take `board` and `weights` from the keys, if either is a table. Ragged lists stay, to be refused."""
    axes = _axes(keys)
    board, weights = _matrix(keys, "board"), _matrix(keys, "weights")
    if board is not None:
        _refuse_beside(keys, "board", "the problem", "board_file", "size", "graph_file")
        if "weights_file" in keys or ("weights" in keys and weights is None):
            symbols, codes = _symbols(board)
            keys["board"] = ["".join(row) for row in np.array(symbols)[codes].reshape(board.shape)]
            return None
        table = Table((board.shape[0], board.shape[1]), axes)
        table.symbols, table.codes = _symbols(board)
        del keys["board"]
    elif weights is not None:
        table = Table((weights.shape[0], weights.shape[1]), axes, rows=_text_rows(keys.get("board")))
        if table.rows is not None:
            _refuse_beside(keys, "board", "the problem", "board_file", "size", "graph_file")
            del keys["board"]
        table.board_is_in_keys = any(key in keys for key in ("board", "board_file", "size", "graph_file"))
    else:
        return None
    if weights is not None:
        _refuse_beside(keys, "weights", "the weights", "weights_file")
        if weights.shape != table.shape:
            sizes = [f"{rows} rows of {columns}" for rows, columns in (weights.shape, table.shape)]
            cause = f"the weights have {sizes[0]}, but the board has {sizes[1]}"
            raise Error(cause, "give a number for every cell, walls too")
        table.weights = numbers(weights, "weights")
        del keys["weights"]
    return table


def _refuse_beside(keys: dict[str, Any], keyword: str, what: str, *others: str) -> None:
    for other in others:
        if other in keys:
            raise Error(f"`{keyword}` and `{other}` both give {what}", "keep one of them")


def _text_rows(board: object) -> list[str] | None:
    texts = [board] if isinstance(board, str) else board
    if isinstance(texts, list | tuple | np.ndarray) and all(isinstance(text, str) for text in texts):
        return [row for text in texts for row in text.splitlines() if row.strip()]
    return None


def _matrix(keys: dict[str, Any], keyword: str) -> NDArray[Any] | None:
    """The value as an array of rows and columns, in which a missing entry is None or NaN."""
    value: Any = keys.get(keyword)
    if isinstance(value, list | tuple):
        # Python's own numbers are kept, because a common type would round large integers.
        rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in value]
        array = np.array(rows, dtype=object)
        return array if array.ndim == 2 and array.size else None
    if is_instance(value, "pandas", "DataFrame"):
        types = set(value.dtypes)
        is_plain = len(types) == 1 and all(isinstance(one, np.dtype) and one.kind != "O" for one in types)
        value = value.to_numpy() if is_plain else np.where(value.isna(), None, value.astype(object))
    if not hasattr(value, "__array__"):
        return None
    array = np.asarray(value)
    if np.ma.is_masked(value):
        missing: Any = np.nan if array.dtype.kind == "f" else None
        array = np.where(value.mask, missing, array)
    if array.ndim == 2:
        return array
    if keyword == "board" and array.ndim == 1 and array.dtype.kind in "UTO":
        return None
    raise Error(f"expected rows and columns, but the array has the shape {array.shape}", keyword=keyword)


def _symbol(entry: object) -> str:
    if isinstance(entry, bool | np.bool_):
        return "." if entry else "#"
    if entry is None or entry != entry:
        return "~"
    if isinstance(entry, float) and entry.is_integer():
        return str(int(entry))
    return entry.decode() if isinstance(entry, bytes) else str(entry)


def _symbols(board: NDArray[Any]) -> tuple[list[str], NDArray[np.uint8]]:
    if board.dtype.kind == "b":
        return [_symbol(False), _symbol(True)], packed(board, np.uint8).ravel()
    if board.dtype.kind == "O":
        board = np.array([_symbol(entry) for entry in board.flat])
    entries, codes = np.unique(board.ravel(), return_inverse=True)
    if len(entries) > MOST_SYMBOLS:
        cause = f"the board has more than {MOST_SYMBOLS} different symbols, which is the limit"
        raise Error(cause, "give numbers as `weights`", keyword="board")
    return [_symbol(entry) for entry in entries.tolist()], packed(codes, np.uint8)


def _frames(keys: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((keyword, value) for keyword, value in keys.items() if is_instance(value, "pandas", "DataFrame"))


def _axes(keys: Mapping[str, Any]) -> Axes:
    """The labels of the frames among the keys. Their cells go by position, so all must have the same."""
    axes: Axes = [None, None]
    for keyword, frame in _frames(keys):
        for number, index in enumerate(frame.axes):
            if not is_labelled(index):
                continue
            if axes[number] is None:
                axes[number] = index
            elif not index.equals(axes[number]):
                cause = f"its {('row', 'column')[number]} labels differ from those of another frame"
                raise Error(
                    cause, "put the frames in the same order, as `reindex_like` does", keyword=keyword
                )
    return axes
