"""Takes boards, weights and amounts out of the keywords, to pass them as arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Numbers, exact, is_array, is_missing, numbers, packed
from ._errors import Error
from ._labels import Axes, label_text

MOST_SYMBOLS = 255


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
        return tuple(None if axis is None else [label_text(label) for label in axis] for axis in self.axes)


@dataclass
class Amounts:
    """The array for a key such as `capacity`."""

    shape: tuple[int, ...]
    numbers: Numbers


def take_amounts(keys: dict[str, Any]) -> list[tuple[str, Amounts]]:
    """Take the tables for cells and sides from the keys, and leave an empty list for each."""
    places = [(keys, keyword, keyword) for keyword in ("capacity", "demand")]
    for keyword in ("sides", "boundary"):
        if isinstance(keys.get(keyword), dict):
            keys[keyword] = dict(keys[keyword])
            places += [(keys[keyword], name, f"{keyword}.{name}") for name in ("right", "down")]
    taken = []
    for table, name, key in places:
        if is_array(table.get(name)) or isinstance(table.get(name), list | tuple):
            array = exact(table[name])
            if array.ndim == 2 and array.size and (plain := _without_words(array, key)) is not None:
                taken.append((key, Amounts(array.shape, numbers(plain, key))))
                table[name] = []
    return taken


def _without_words(array: NDArray[Any], key: str) -> NDArray[Any] | None:
    """With `inf` for a capacity's "any". None if it has other text, which the library then judges."""
    if array.dtype.kind in "biuf" or not any(issubclass(kind, str) for kind in set(map(type, array.flat))):
        return array
    if key == "capacity" and {entry for entry in array.flat if isinstance(entry, str)} == {"any"}:
        return np.array(
            [np.inf if isinstance(entry, str) else entry for entry in array.flat], object
        ).reshape(array.shape)
    return None


def take_table(keys: dict[str, Any], axes: Axes) -> Table | None:
    """Take `board` and `weights` from the keys, if either is a table. Ragged lists stay, to be refused."""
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
        elif (
            isinstance(keys.get("size"), list | tuple)
            and tuple(keys["size"]) == table.shape
            and keys.keys().isdisjoint({"board", "board_file", "graph_file"})
        ):
            table.symbols, table.codes = ["."], np.zeros(weights.size, np.uint8)
            del keys["size"]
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
        array = exact(value)
        return array if array.ndim == 2 and array.size else None
    if not hasattr(value, "__array__"):
        return None
    array = exact(value)
    if array.ndim == 2:
        return array
    if keyword == "board" and array.ndim == 1 and array.dtype.kind in "UTO":
        return None
    raise Error(f"expected rows and columns, but the array has the shape {array.shape}", keyword=keyword)


def _symbol(entry: object) -> str:
    if isinstance(entry, bool | np.bool_):
        return "." if entry else "#"
    if is_missing(entry):
        return "~"
    if isinstance(entry, float | np.floating) and entry.is_integer():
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
