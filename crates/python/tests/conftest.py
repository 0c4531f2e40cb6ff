import shutil
from pathlib import Path

import pytest


@pytest.fixture
def examples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The working directory, with a copy of the example problems."""
    shutil.copytree(Path(__file__).parents[3] / "configs/examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path
