"""Edits the words of a command line. Those after a bare `--` are a program's own, and stay."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .errors import WorkbookError


def _split(words: Sequence[str]) -> tuple[list[str], list[str]]:
    end = words.index("--") if "--" in words else len(words)
    return list(words[:end]), list(words[end:])


def take_flag(words: Sequence[str], name: str) -> tuple[list[str], bool]:
    """The other words, and whether the flag was there."""
    own, programs = _split(words)
    return [word for word in own if word != name] + programs, name in own


def take_option(words: Sequence[str], name: str) -> tuple[list[str], str | None]:
    """The other words, and the value of the last `NAME VALUE` or `NAME=VALUE`."""
    own, programs = _split(words)
    rest, value = [], None
    remaining = iter(own)
    for word in remaining:
        key, equals, attached = word.partition("=")
        if key != name:
            rest.append(word)
            continue
        value = attached if equals else next(remaining, "")
        if not value or value.startswith("--"):
            raise WorkbookError(f"{name} needs a value")
    return rest + programs, value


def with_options(words: Sequence[str], options: Mapping[str, object]) -> list[str]:
    """Puts them straight after the command, where no unfinished option can swallow one."""
    added = [word for name, value in options.items() for word in (name, str(value))]
    return [*words[:1], *added, *words[1:]]
