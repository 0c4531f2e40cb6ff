"""Arrays in the forms that the extension module reads, and the optional packages' types."""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

Numbers: TypeAlias = NDArray[Any] | list[Any]


def is_instance(value: object, module: str, *names: str) -> bool:
    """Whether it is of one of these types, without importing a package that the caller has not."""
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], n) for n in names))


def packed(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """Stored row after row, in this type. It is copied only if it is not so already."""
    return np.require(array, dtype, ("C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"))


def numbers(array: NDArray[Any], keyword: str) -> Numbers:
    """The entries of an array of any numeric type, flat and in reading order. Integers stay exact."""
    kind = array.dtype.kind
    if kind in "bi" or (kind == "u" and array.max(initial=0) <= np.uint64(np.iinfo(np.int64).max)):
        return packed(array, np.int64).ravel()
    if kind == "f":
        return packed(array, np.float32 if array.dtype.itemsize <= 4 else np.float64).ravel()
    if kind in "uO":
        return list(array.ravel().tolist())
    raise Error(f"expected numbers, but found an array of {array.dtype}", "convert it", keyword=keyword)
