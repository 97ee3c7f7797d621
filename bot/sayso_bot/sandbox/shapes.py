"""A few combinators that describe JSON shapes and name the place where a value breaks one."""

import re
from collections.abc import Callable, Mapping
from typing import Any

Shape = Callable[[Any, str], None]


class Misshapen(Exception):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path} {problem}")


def string(longest: int | None = None, *, empty: bool = False, pattern: str = "") -> Shape:
    def check(value: Any, path: str) -> None:
        if not isinstance(value, str):
            raise Misshapen(path, "must be a string")
        if not value and not empty:
            raise Misshapen(path, "must not be empty")
        if longest is not None and len(value) > longest:
            raise Misshapen(path, f"has {len(value)} characters, over the limit of {longest}")
        if pattern and not re.fullmatch(pattern, value):
            raise Misshapen(path, f"is {value!r}, which does not match {pattern}")

    return check


def integer(least: int, most: int) -> Shape:
    def check(value: Any, path: str) -> None:
        if type(value) is not int or not least <= value <= most:
            raise Misshapen(path, f"must be a whole number from {least} to {most}")

    return check


def boolean(value: Any, path: str) -> None:
    if not isinstance(value, bool):
        raise Misshapen(path, "must be true or false")


def many(item: Shape, most: int | None = None, *, empty: bool = False) -> Shape:
    def check(value: Any, path: str) -> None:
        if not isinstance(value, list):
            raise Misshapen(path, "must be a list")
        if not value and not empty:
            raise Misshapen(path, "must not be empty")
        if most is not None and len(value) > most:
            raise Misshapen(path, f"has {len(value)} items, over the limit of {most}")
        for index, each in enumerate(value):
            item(each, f"{path}[{index}]")

    return check


def record(required: Mapping[str, Shape] = {}, /, **optional: Shape) -> Shape:
    known = {**required, **optional}

    def check(value: Any, path: str) -> None:
        if not isinstance(value, dict):
            raise Misshapen(path, "must be an object")
        for key in required:
            if key not in value:
                raise Misshapen(path, f"lacks {key!r}")
        for key, each in value.items():
            if key not in known:
                raise Misshapen(path, f"has the unknown key {key!r}")
            known[key](each, f"{path}.{key}")

    return check


def tagged(**kinds: Shape) -> Shape:
    """Make a shape that is one of several records, chosen by its `type`."""

    def check(value: Any, path: str) -> None:
        kind = value.get("type") if isinstance(value, dict) else None
        if not isinstance(kind, str) or kind not in kinds:
            raise Misshapen(path, f"has type {kind!r}; allowed here: {', '.join(kinds)}")
        kinds[kind]({key: each for key, each in value.items() if key != "type"}, path)

    return check
