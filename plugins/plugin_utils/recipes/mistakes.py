"""Goes on after a mistake in a recipe, so that its author hears of all of them at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from ...module_utils.errors import FleetError
from .. import values

T = TypeVar("T")


class Mistakes:
    def __init__(self) -> None:
        self.found: list[FleetError] = []

    def note(self, cause: str, remedy: str = "") -> None:
        self.found.append(FleetError(cause, remedy))

    def attempt(self, read: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return read(*arguments)
        except FleetError as error:
            self.found.append(error)
            return None

    def known_part(self, value: object, name: str, known: Iterable[str]) -> dict[str, Any]:
        """The mapping without its unknown keys, each of which is a mistake."""
        given, known = values.mapping(value, name), list(known)
        for key in (key for key in given if key not in known):
            self.attempt(values.mapping, {key: None}, name, known)
        return {key: item for key, item in given.items() if key in known}


@contextmanager
def all_at_once() -> Iterator[Mistakes]:
    """Ends with one error, which has a line for each mistake."""
    mistakes = Mistakes()
    try:
        yield mistakes
    except FleetError as error:
        mistakes.found.append(error)
    if len(mistakes.found) == 1:
        raise mistakes.found[0]
    if mistakes.found:
        raise FleetError("\n".join(dict.fromkeys(error.as_result()["msg"] for error in mistakes.found)))


def each(read: Callable[[Any, str], T], value: object, name: str) -> list[T]:
    """Reads every item of a list."""
    with all_at_once() as mistakes:
        found = [mistakes.attempt(read, item, f"{name}[{at}]") for at, item in enumerate(values.items(value, name))]
    return [item for item in found if item is not None]


def each_key(readers: Mapping[str, Callable[[Any, str], Any]], value: object, name: str) -> dict[str, Any]:
    """Reads every value of a mapping, with its key's reader."""
    with all_at_once() as mistakes:
        given = mistakes.known_part(value, name, readers)
        return {key: mistakes.attempt(readers[key], item, f"{name}.{key}") for key, item in given.items()}
