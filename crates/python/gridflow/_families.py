"""A model's answer as series."""

from typing import Any

from ._arrays import EXACT_IN_FLOATS

# A family's or a `let`'s loop names, the key of each member, and its value.
Family = tuple[list[str], list[Any], list[int | float]]


def to_series(name: str, family: Family, originals: dict[str, Any]) -> Any:
    """Indexed by the loop names. A cell or another flat tuple has a level for each part."""
    import pandas

    loop_names, keys, values = family
    if keys == [()]:
        return values[0]
    loop_names = loop_names or ["name"]
    columns = [keys] if len(loop_names) == 1 else [[key[at] for key in keys] for at in range(len(loop_names))]
    levels: list[tuple[str, list[Any]]] = []
    for loop_name, column in zip(loop_names, columns, strict=True):
        sizes = {len(key) if isinstance(key, tuple) else 0 for key in column}
        if len(sizes) == 1 and 0 not in sizes and not any(isinstance(part, tuple) for part in column[0]):
            levels += [
                (f"{loop_name}_{at}", list(parts)) for at, parts in enumerate(zip(*column, strict=True))
            ]
        else:
            levels.append((loop_name, column))
    indexes = [
        pandas.Index(
            [originals.get(key, key) for key in level] if originals else level,
            name=level_name,
            tupleize_cols=False,
        )
        for level_name, level in levels
    ]
    index = indexes[0] if len(indexes) == 1 else pandas.MultiIndex.from_arrays(indexes)
    # pandas would round large integers to bring them into one type with floats.
    is_large = any(isinstance(value, int) and abs(value) >= EXACT_IN_FLOATS for value in values)
    is_mixed = is_large and any(isinstance(value, float) or abs(value) >= 2**63 for value in values)
    return pandas.Series(values, index, object if is_mixed else None, name)
