import doctest
import re
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs/python.md"


def test_the_examples_print_what_the_page_shows(examples: Path) -> None:
    blocks = re.findall(r"```pycon\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    session = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, PAGE.name, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(session)
    assert failed == 0 and attempted > 20
