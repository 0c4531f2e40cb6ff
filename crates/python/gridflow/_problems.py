"""Solving and verifying a problem that is a file, or keywords."""

import json
import operator
import os
import sys
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._data import moments, spell_labels, take_data
from ._errors import TIME_LIMIT, Error, InputWarning
from ._keys import to_lines
from ._labels import (
    Axes,
    align_frames,
    align_series,
    as_axis,
    as_integers,
    is_labelled,
    is_numbered,
    without_pandas,
)
from ._result import Result
from ._tables import take_amounts, take_table

File = str | os.PathLike[str]

# What the library's messages call the text that keywords become.
KEYWORDS_FILE = "problem.toml"

# An error inside one of these texts shows so many characters from its place on.
EXPRESSIONS = ("variables", "let", "rules", "goal")
EXCERPT = 30


@dataclass
class _Opened:
    problem: _native.Problem
    warnings: list[Error]
    axes: Axes = field(default_factory=lambda: [None, None])
    originals: dict[str, Any] = field(default_factory=dict)
    """The caller's labels that a model knows by their texts."""


def _by_keyword(error: Error, lines: list[tuple[str, str]]) -> Error:
    """Point at the keyword, instead of at a line of the text that it became."""
    if error.file == KEYWORDS_FILE:
        if error.position:
            error.keyword, line = lines[error.position[0] - 1]
            rest = line[error.position[1] - 1 :]
            if (
                error.keyword.split(".")[0] in EXPRESSIONS
                and line.count('"', 0, error.position[1]) % 2
                and rest[:1] != '"'
            ):
                error.keyword += f", at `{rest[:EXCERPT].split(chr(34))[0].rstrip()}`"
        error.file = error.position = None
    return error


def _file_axes(keys: dict[str, Any], settings: _native.Settings) -> Axes:
    """The labels of a board in a file, if they are numbers that a series or frame may have to match."""
    if keys.keys() & {"board_file", "weights_file"} and (plain := without_pandas(keys)) is not None:
        # If this fails, so does the reading with all keys, which then says why.
        with suppress(Error):
            return [as_axis(labels) for labels in _from_keys(plain, settings).problem.labels()]
    return [None, None]


def _spell_file_labels(data: list[tuple[str, Any]], problem: _native.Problem) -> dict[str, Any]:
    """A file's labels are known only once it is read. If they change the data, it must be read again."""
    return spell_labels(data, [set(as_integers(labels)) for labels in problem.labels()]) if data else {}


def _from_keys(keys: dict[str, Any], settings: _native.Settings) -> _Opened:
    axes = _file_axes(keys, settings)
    align_frames(keys, axes)
    is_looked_up = align_series(keys, axes)
    axes = [
        axis if axis is not None and (is_used or is_labelled(axis)) else None
        for axis, is_used in zip(axes, is_looked_up, strict=True)
    ]
    table, amounts = take_table(keys, axes), take_amounts(keys)
    if table and "read" in keys and "board_file" not in keys:
        raise Error("an array or a frame is not read from a file", "leave the key out", keyword="read")
    if isinstance(variant := keys.get("variant"), str | os.PathLike) and os.fspath(variant) == KEYWORDS_FILE:
        keys["variant"] = os.path.join(os.curdir, KEYWORDS_FILE)
    data = take_data(keys)
    numbered = [set(axis) for axis in axes if axis is not None and is_numbered(axis)]
    names = moments(data) | spell_labels(data, numbered)
    lines = to_lines(keys)
    toml = "".join(line for _, line in lines)
    try:
        problem = _native.Problem.parse(toml, table, amounts, data, settings)
        if "board_file" in keys and (spelled := _spell_file_labels(data, problem)):
            problem, names = _native.Problem.parse(toml, table, amounts, data, settings), names | spelled
    except Error as error:
        raise _by_keyword(error, lines) from None
    doubts = [_by_keyword(doubt, lines) for doubt in problem.warnings()]
    return _Opened(problem, doubts, table.axes if table else [None, None], names)


def _read(path: File | None, keys: dict[str, Any], settings: _native.Settings) -> _Opened:
    keys = {keyword: value for keyword, value in keys.items() if value is not None}
    if path is None:
        if not keys.keys() & {
            "board",
            "board_file",
            "size",
            "weights",
            "weights_file",
            "graph_file",
            "variables",
            "data",
        }:
            raise Error(
                "there is no board",
                "give a path, or `board`, `board_file`, `size`, `weights` or a model's `data`",
            )
        return _from_keys(keys, settings)
    if not isinstance(path, str | os.PathLike) or "\n" in os.fspath(path):
        raise Error("the problem is not a path", "give a board as `board=`, and numbers as `weights=`")
    others = dict(keys)
    data = take_data(others)
    if others.keys() <= {"variant"}:
        variant = os.fspath(keys["variant"]) if others else None
        problem = _native.Problem.open(path, variant, data, settings)
        if spelled := _spell_file_labels(data, problem):
            problem = _native.Problem.open(path, variant, data, settings)
        return _Opened(problem, problem.warnings(), originals=moments(data) | spelled)
    if Path(path).suffix.lower() == ".toml":
        cause = f"a problem file has its own keys, so `{min(others.keys() - {'variant'})}` does not apply"
        raise Error(cause, "to use its rules on another board, give it as `variant=`", os.fspath(path))
    if "board_file" in keys:
        raise Error("the path and `board_file` both give the problem", "keep one of them")
    return _from_keys({"name": Path(path).stem, "board_file": path, **keys}, settings)


def _open(
    path: File | None, keys: dict[str, Any], settings: _native.Settings, strict: bool, level: int
) -> _Opened:
    """`level` is the number of our own calls between the user's and this one."""
    opened = _read(path, keys, settings)
    for doubt in opened.warnings:
        if strict:
            raise doubt
        warnings.warn(str(doubt), InputWarning, stacklevel=level + 2)
    return opened


def _solve(
    path: File | None, keys: dict[str, Any], settings: _native.Settings, strict: bool, stats: bool
) -> tuple[_native.Report, Axes, list[str], dict[str, Any]]:
    try:
        opened = _open(path, keys, settings, strict, 2)
    except Error as error:
        if error.exit_code != TIME_LIMIT:
            raise
        return _native.Report.unread(Path(path or KEYWORDS_FILE).stem), [None, None], [], {}
    return (
        opened.problem.solve(settings, stats),
        opened.axes,
        [str(doubt) for doubt in opened.warnings],
        opened.originals,
    )


def solve(
    problem: File | None = None,
    *,
    time_limit: float | None = None,
    algorithm: str = "auto",
    explain: bool = False,
    stats: bool = False,
    threads: int | None = None,
    strict: bool = False,
    **keys: Any,
) -> Result:
    """Solve the problem in a file, or the one that keywords state, and check its proof.

    `keys` are those of a problem file, with `_` for `-`. `board` may also be a mask, in which True is open,
    or an array of symbols. `weights` may be an array or a frame, in which NaN is a gap. A model's `data` may
    hold frames, series, arrays and dicts. The other arguments are the flags of `gridflow solve`.

    An infeasible problem, or one that runs out of time, has that as its `status`. Bad input raises `Error`,
    and a missed `expect` raises `Refused`.
    """
    if threads is not None and operator.index(threads) < 1:
        raise Error(f"the number of threads is {threads}", "ask for at least one")
    settings = _native.Settings(algorithm, time_limit, bool(explain), 0, min(threads or 0, sys.maxsize))
    return Result(*_solve(problem, keys, settings, strict, bool(stats)))


def solutions(
    problem: File | None = None,
    *,
    limit: int,
    time_limit: float | None = None,
    algorithm: str = "auto",
    strict: bool = False,
    **keys: Any,
) -> list[Result]:
    """Up to `limit` different optima, each checked. Their `all_listed` says whether there are no others.

    Without an optimum, the list holds the one result that says why. The other arguments are those of `solve`.
    """
    if operator.index(limit) < 1:
        raise Error(f"the limit is {limit}", "ask for at least one solution")
    settings = _native.Settings(algorithm, time_limit, False, min(limit, sys.maxsize))
    report, axes, doubts, originals = _solve(problem, keys, settings, strict, False)
    return [Result(optimum, axes, doubts, originals) for optimum in report.optima()]


@dataclass(frozen=True)
class Verdict:
    """A claim that has passed: what was verified, the optimum, and the fields that could not be checked."""

    summary: str
    value: int | float | None
    unchecked: list[str]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise Error(f"a result cannot hold a {type(value).__name__}", keyword="answer")


def verify(
    problem: File | None = None,
    answer: Result | Mapping[str, Any] | File | np.ndarray[Any, np.dtype[np.bool_]] | None = None,
    *,
    time_limit: float | None = None,
    algorithm: str = "auto",
    strict: bool = False,
    **keys: Any,
) -> Verdict:
    """Check that anybody's answer is legal and optimal, and raise `Refused` if it is not.

    The answer is a `Result`, a dict with some of its fields, a mask of the chosen cells, or the path of a
    file that `gridflow verify` reads. The problem is given as for `solve`.
    """
    settings = _native.Settings(algorithm, time_limit, False, 0)
    opened = _open(problem, keys, settings, strict, 1).problem
    if isinstance(answer, Result):
        return Verdict(*opened.verify_json(answer.to_json(), settings))
    if isinstance(answer, Mapping):
        return Verdict(*opened.verify_json(json.dumps(dict(answer), default=_plain), settings))
    if isinstance(answer, str | os.PathLike):
        return Verdict(*opened.verify_file(answer, settings))
    if isinstance(answer, np.ndarray) and answer.dtype == np.bool_ and answer.ndim == 2:
        return Verdict(*opened.verify_mask(np.not_equal(answer, False), settings))
    raise Error(
        "expected a result, a dict, a mask or a path", "give cells as `{'cells': ...}`", keyword="answer"
    )
