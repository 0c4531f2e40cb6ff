"""A pytest plugin that runs networkx's own tests on the backend. `scripts/check-python` loads it."""

from collections import Counter
from typing import Any

import pytest

from gridflow import _networkx

# These expect the one optimum, among several, that networkx happens to find.
PARTICULAR_OPTIMA = {
    "test_mincost.py::TestMinCostFlow::test_digraph1",
    "test_networksimplex.py::test_digraph1",
}

calls: Counter[str] = Counter()


def counted(name: str) -> Any:
    function = getattr(_networkx, name)

    def call(*args: Any, **kwargs: Any) -> Any:
        calls[name] += 1
        return function(*args, **kwargs)

    return call


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for name in _networkx.__all__:
        setattr(_networkx, name, counted(name))
    for item in items:
        if item.nodeid.rsplit("/", 1)[-1] in PARTICULAR_OPTIMA:
            item.add_marker(
                pytest.mark.xfail(raises=AssertionError, reason="it expects one particular optimum")
            )


def pytest_sessionfinish(session: pytest.Session) -> None:
    if unused := set(_networkx.__all__) - calls.keys():
        pytest.exit(f"no test reached the backend's {', '.join(sorted(unused))}", 1)
