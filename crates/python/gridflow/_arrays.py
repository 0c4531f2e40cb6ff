"""Arrays in the forms that the extension module reads, made without rounding."""

import sys
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

Numbers: TypeAlias = NDArray[Any] | list[Any]

# A double holds every integer below this.
EXACT_IN_FLOATS = 2**53


def is_instance(value: object, module: str, *names: str) -> bool:
    """Whether it is of one of these types, without importing a package that the caller has not."""
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], n) for n in names))


def is_array(value: object) -> bool:
    """Whether it is an array, a series, a frame or the like."""
    return hasattr(value, "__array__") and not isinstance(value, np.generic)


def is_missing(entry: object) -> bool:
    """Whether it is None, NaN, or what numpy or pandas has for a missing entry."""
    if isinstance(entry, float | np.floating):
        return bool(entry != entry)
    pandas = sys.modules.get("pandas")
    return (
        entry is None or entry is np.ma.masked or bool(pandas and (entry is pandas.NA or entry is pandas.NaT))
    )


def packed(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """Stored row after row, in this type. It is copied only if it is not so already."""
    array = np.asarray(array, dtype, "C")
    return array if array.flags.aligned else array.copy()


def objects(array: NDArray[Any]) -> NDArray[np.object_]:
    """Each entry as an object that prints as it did. `astype` would make doubles of all floats."""
    if array.dtype.kind in "mM" or (array.dtype.kind == "f" and array.dtype.itemsize != 8):
        return np.fromiter(array.flat, object, array.size).reshape(array.shape)
    return array.astype(object, copy=False)


def fits_doubles(array: NDArray[Any]) -> bool:
    """Whether each entry is the same number as a double, and prints as the same."""
    if array.dtype.kind in "iu":
        return max(-int(array.min(initial=0)), int(array.max(initial=0))) < EXACT_IN_FLOATS
    return array.dtype.kind == "f" and array.dtype.itemsize == 8


def _with_gaps(present: NDArray[Any], missing: NDArray[np.bool_]) -> NDArray[Any]:
    """An array in the shape of `missing`, with NaN or None where that is True."""
    if not missing.any():
        return present.reshape(missing.shape)
    if present.dtype.kind == "f" or fits_doubles(present):
        array = np.full(missing.shape, np.nan, present.dtype if present.dtype.kind == "f" else np.float64)
        array[~missing] = present
    else:
        array = np.full(missing.shape, None, object)
        array[~missing] = objects(present)
    return array


def exact(value: Any) -> NDArray[Any]:
    """An array, series, frame or nested list as a plain array, in which a missing entry is NaN or None.

    numpy and pandas would look for a common type, and that rounds large integers and lengthens short floats.
    """
    if isinstance(value, list | tuple):
        return np.array([objects(exact(row)) if is_array(row) else row for row in value], dtype=object)
    if isinstance(value, np.ma.MaskedArray):
        return _with_gaps(np.asarray(value.compressed()), np.ma.getmaskarray(value))
    if is_instance(value, "pandas", "Series", "Index") and not isinstance(value.dtype, np.dtype):
        missing = np.asarray(value.isna())
        return _with_gaps(np.asarray(value[~missing], getattr(value.dtype, "numpy_dtype", None)), missing)
    if is_instance(value, "pandas", "DataFrame") and value.size:
        types = set(value.dtypes)
        if len(types) > 1 or not isinstance(types.pop(), np.dtype):
            columns = [exact(column) for _, column in value.items()]
            is_alike = len({column.dtype for column in columns}) == 1
            if is_alike or all(map(fits_doubles, columns)):
                return np.stack(columns, 1, dtype=None if is_alike else np.float64)
            return np.stack([objects(column) for column in columns], 1)
    return np.asarray(value)


@cache
def _printed_halves() -> NDArray[np.float64]:
    """For the bits of each `float16`, the double that prints as it does."""
    return np.arange(2**16, dtype=np.uint16).view(np.float16).astype(str).astype(np.float64)


def numbers(array: NDArray[Any], keyword: str) -> Numbers:
    """The entries of an array of any numeric type, flat and in reading order. Integers stay exact."""
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "biu" and (size < 4 or (kind, size) == ("i", 4)):
        return packed(array, np.int32).ravel()
    if kind == "i" or (kind == "u" and int(array.max(initial=0)) < 2**63):
        return packed(array, np.int64).ravel()
    if kind == "f" and size == 2:
        return _printed_halves()[packed(array, np.float16).ravel().view(np.uint16)]
    if kind == "f" and size <= 8:
        return packed(array, np.float32 if size == 4 else np.float64).ravel()
    if kind in "ufO":
        return objects(array).ravel()
    raise Error(f"expected numbers, but found an array of {array.dtype}", "convert it", keyword=keyword)
