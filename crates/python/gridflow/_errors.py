"""Exceptions and warnings, with the command line's messages."""

REFUSED = 1
BAD_INPUT = 2
TIME_LIMIT = 4


class Error(ValueError):
    """What is wrong, where, and what to do about it.

    `position` is the line and column in `file`, from 1. `keyword` is the argument at fault, if that is known.
    `exit_code` is the one that the command line would give.
    """

    __module__ = "gridflow"

    def __init__(
        self,
        message: str,
        help: str | None = None,
        file: str | None = None,
        position: tuple[int, int] | None = None,
        exit_code: int = BAD_INPUT,
        keyword: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.help = help
        self.file = file
        self.position = position
        self.exit_code = exit_code
        self.keyword = keyword

    def __str__(self) -> str:
        place = self.file or self.keyword
        if self.file and self.position:
            place = f"{self.file}:{self.position[0]}:{self.position[1]}"
        return (f"{place}: " if place else "") + self.message + (f"; {self.help}" if self.help else "")


class Refused(Error):
    """An answer is not legal or not optimal, or a result misses its problem's `expect`."""

    __module__ = "gridflow"


class InputWarning(UserWarning):
    """A reading that follows the rules, but may well not be what was meant."""

    __module__ = "gridflow"


def from_parts(
    message: str, help: str | None, file: str | None, position: tuple[int, int] | None, exit_code: int
) -> Error:
    """How the extension module makes its exceptions."""
    return (Refused if exit_code == REFUSED else Error)(message, help, file, position, exit_code)
