"""Forms: a JSON Schema as inputs, and what people enter as checked values."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from typing import Any, Literal

from jsonschema import Draft202012Validator, FormatChecker, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.validators import extend
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from sayso._plain import plain
from sayso_bot.rules.errors import BadValues
from sayso_bot.rules.question import Schema, Values

Kind = Literal["text", "number", "integer", "choice", "choices", "date", "json"]

_MAX_OPTIONS = 100
_DEFINITIONS = "$defs", "definitions"  # the second is what older drafts call it
_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d*)(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?([\d.]+,(\d{1,2}|\d{4,})|0,\d{3})")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_BOUNDS = {
    "exclusiveMinimum": "more than {:,}",
    "minimum": "at least {:,}",
    "exclusiveMaximum": "less than {:,}",
    "maximum": "at most {:,}",
    "multipleOf": "a multiple of {:,}",
    "minLength": "at least {:,} characters long",
    "maxLength": "at most {:,} characters long",
    "minItems": "at least {:,} items",
    "maxItems": "at most {:,} items",
}
_FORMATS = {
    "date": "a date, such as 2027-01-31",
    "date-time": "a date and time, such as 2027-01-31T09:30:00Z",
    "time": "a time, such as 09:30",
    "email": "a mail address",
    "uuid": "a UUID",
}
_NO_REAL_BOUND = 10**12  # a maximum this large is a guard, and no advice to a person
_TYPES = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}


@dataclass(frozen=True)
class Input:
    name: str
    kind: Kind
    required: bool  # it may not be left empty
    schema: Schema  # the part that decides the kind, with references followed
    options: tuple[Any, ...] = ()
    nullable: bool = False


def form_of(fields: dict[str, Schema], required: bool = False) -> Schema:
    """Make one form from a schema per field. Their definitions move up, where references look."""
    form: Schema = {"type": "object", "properties": {}}
    for name, field in fields.items():
        form["properties"][name] = {k: v for k, v in field.items() if k not in _DEFINITIONS}
        for key in field.keys() & _DEFINITIONS:
            form[key] = {**form.get(key, {}), **field[key]}
    return {**form, "required": list(fields)} if required else form


def check_form(form: Schema) -> None:
    """Raise an error for a form that nobody could fill in."""
    _Validator.check_schema(form, format_checker=None)
    for reference in _references(form):
        try:
            _lookup(form, reference)
        except Unresolvable:
            raise ValueError(f"the schema refers to {reference}, which is not in it") from None


def inputs(form: Schema) -> list[Input]:
    required = form.get("required", ())
    return [_input(form, name, part, name in required) for name, part in form["properties"].items()]


def resolve(form: Schema, part: Any) -> Schema:
    """Follow references within the form."""
    part = part if isinstance(part, dict) else {}
    for _ in range(20):  # references can loop
        if "$ref" not in part:
            break
        target = _lookup(form, part["$ref"])
        own = {k: v for k, v in part.items() if k != "$ref"}
        part = {**target, **own} if isinstance(target, dict) else own
    return dict(part)


def check(form: Schema, values: Values, *, partial: bool = False) -> Values:
    """Return the values as the graph will get them. With `partial`, they are a patch."""
    fields = {field.name: field for field in inputs(form)}
    result: Values = {}
    problems: dict[str, str] = {}
    for name, value in values.items():
        try:
            if name not in fields:
                raise ValueError(f"Cannot be set here. The fields are: {', '.join(fields)}.")
            if partial and fields[name].required and _is_blank(value):
                raise ValueError("Is required.")
            result[name] = _typed(fields[name], value)
        except ValueError as error:
            problems[name] = str(error)
    for name, field in fields.items():
        if partial or name in values:
            continue
        if field.required:
            problems[name] = "Is required."
        elif name in form.get("required", ()):
            result[name] = None if field.nullable else []
        elif field.schema.get("default") is not None:
            result[name] = field.schema["default"]
    whole = (
        {key: form[key] for key in ("properties", *_DEFINITIONS) if key in form}
        if partial
        else form
    )
    # An empty registry, or a reference to an address would be fetched.
    validator = _Validator(_exact(whole), format_checker=_format_checker, registry=Registry())
    for fault in validator.iter_errors(_exact(result)):
        if fault.path or not problems:
            name = str(fault.path[0]) if fault.path else next(iter(fields))
            problems.setdefault(name, _explain(best_match([fault])))
    if problems:
        raise BadValues(problems)
    return result


def fits(field: Input, value: Any) -> bool:
    """Say whether the field's kind of input can hold this value."""
    if value is None or field.kind == "json":
        return True
    if field.kind in ("choice", "choices"):
        picked = [value] if field.kind == "choice" else value
        listed = isinstance(picked, list)
        return listed and all(any(same(o, each) for o in field.options) for each in picked)
    if field.kind in ("text", "date"):
        return isinstance(value, str) and _format_checker.conforms(
            value, field.schema.get("format", "")
        )
    try:
        number = _typed(field, value)
    except (ValueError, ArithmeticError):
        return False
    is_plain = not isinstance(value, bool) and "," not in str(value)
    return is_plain and (field.kind == "number" or "." not in str(value)) and number is not None


def advice(field: Input) -> str:
    """Return the field's format and bounds, in words."""
    limits = _exact({rule: field.schema[rule] for rule in _BOUNDS if rule in field.schema})
    parts = [_BOUNDS[rule].format(n) for rule, n in limits.items() if abs(n) < _NO_REAL_BOUND]
    form = _FORMATS.get(field.schema.get("format", "")) if field.kind == "text" else None
    text = ", ".join(filter(None, [form, *parts]))
    return text[:1].upper() + text[1:]


def check_storable(values: Values) -> None:
    """Refuse characters that Postgres cannot hold, since a thread that takes one jams."""
    for name, value in values.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if _UNSTORABLE.search(name + text):
            problem = "Holds a NUL character or half a surrogate pair, which cannot be stored."
            raise BadValues({plain(name): problem})


def same(one: Any, other: Any) -> bool:
    """Say whether two values are equal, without taking true for 1."""
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def distinct(labels: list[Any]) -> list[Any]:
    """Number the labels of a menu that would otherwise read the same."""
    texts = [str(label) for label in labels]
    if len(set(texts)) == len(texts):
        return labels
    return [f"{number}. {text}" for number, text in enumerate(texts, 1)]


def read_json(text: str) -> Any:
    def refuse(word: str) -> None:
        raise ValueError(f"{word[:20]} is not a JSON number")

    def finite(word: str) -> float:
        if abs(number := float(word)) == float("inf"):
            refuse(word)
        return number

    return json.loads(text, parse_constant=refuse, parse_float=finite)


def _lookup(form: Schema, reference: str) -> Any:
    resolver = Registry[Any]().resolver_with_root(DRAFT202012.create_resource(form))
    return resolver.lookup(reference).contents


def _references(part: Any) -> Iterator[str]:
    if isinstance(part, dict) and "$ref" in part:
        yield part["$ref"]
    for inner in DRAFT202012.subresources_of(part):
        yield from _references(inner)


def _pattern(validator: Any, pattern: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
    with contextlib.suppress(re.error):  # pydantic knows more syntax, and checks the answer itself
        yield from Draft202012Validator.VALIDATORS["pattern"](validator, pattern, value, schema)


def _parses(parse: Callable[[str], object]) -> Callable[[object], bool]:
    return lambda value: not isinstance(value, str) or bool(parse(value))


_Validator = extend(Draft202012Validator, {"pattern": _pattern})  # type: ignore[no-untyped-call]
_format_checker = FormatChecker(["date", "email", "uuid"])
_format_checker.checks("date-time", ValueError)(_parses(datetime.fromisoformat))
_format_checker.checks("time", ValueError)(_parses(time.fromisoformat))


def _input(form: Schema, name: str, part: Any, required: bool) -> Input:
    part = resolve(form, part)
    branches = [resolve(form, branch) for branch in part.get("anyOf", part.get("oneOf", []))]
    if isinstance(part.get("type"), list):
        branches = [{"type": kind} for kind in part["type"]]
    nullable = any(branch.get("type") == "null" for branch in branches)
    branches = [branch for branch in branches if branch.get("type") != "null"]
    is_decimal = [branch.get("type") for branch in branches] == ["number", "string"]
    if len(branches) == 1 or is_decimal:
        part = {**part, **branches[0]}
    elif branches and all("const" in branch for branch in branches):
        part = {**part, "enum": [branch["const"] for branch in branches]}
    kind: Kind = "json"
    options = _options(resolve(form, part.get("items")) if part.get("type") == "array" else part)
    if 0 < len(options) <= _MAX_OPTIONS:
        kind = "choices" if part.get("type") == "array" else "choice"
    elif part.get("type") == "string":
        kind = "date" if part.get("format") == "date" else "text"
    elif part.get("type") in ("number", "integer"):
        kind = part["type"]
    may_be_empty = nullable or (kind == "choices" and not part.get("minItems"))
    field = Input(name, kind, required and not may_be_empty, part, options, nullable)
    if not fits(field, part.get("default")):  # such as "today" for a date
        del part["default"]
    return field


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _options(part: Schema) -> tuple[Any, ...]:
    if "const" in part:
        return (part["const"],)
    return tuple(part.get("enum", [True, False] if part.get("type") == "boolean" else []))


def _typed(field: Input, value: Any) -> Any:
    """Convert an entry to its field's type.

    Numbers may come as text, and must come through with every digit.
    """
    if field.kind in ("choice", "choices"):
        return _picked(field, value)
    if field.kind not in ("number", "integer") or isinstance(value, bool) or value is None:
        return value
    if isinstance(value, str):
        value = value.strip()
        if _DECIMAL_COMMA.fullmatch(value):
            raise ValueError("A comma can only mark thousands. For decimals, write 49.99.")
        if not re.search(r"\d", value) or not _NUMBER.fullmatch(value):
            raise ValueError("Must be a number, such as 50000 or 49.99.")
        value = value.replace(",", "")
    if not isinstance(value, str | int | float):
        raise ValueError("Must be a number.")
    number = plain(Decimal(str(value)))
    if isinstance(number, str) or abs(number) >= 2**63:
        raise ValueError("Has too many digits.")
    return number


def _picked(field: Input, value: Any) -> Any:
    """Match an entry to a field's options.

    An option may be typed in any letter case, and one option stands for a list of one.
    """

    def option(typed: Any) -> Any:
        if not isinstance(typed, str) or typed in field.options:
            return typed
        alike = [o for o in field.options if str(o).casefold() == typed.strip().casefold()]
        return alike[0] if len(alike) == 1 else typed

    if field.kind == "choice" or not isinstance(value, str | list):
        return option(value)
    return [option(each) for each in ([value] if isinstance(value, str) else value)]


def _exact(value: Any) -> Any:
    """Turn floats into decimals, in which 0.07 is a multiple of 0.01."""
    return json.loads(json.dumps(value), parse_float=_decimal)


def _decimal(text: str) -> int | Decimal:
    number = Decimal(text)
    return int(number) if number == number.to_integral_value() else number


def _explain(fault: ValidationError) -> str:
    """Say what is wrong with a value. The value itself is left out, since it may be a secret."""
    if fault.context:  # the first branch of a union says it best
        return _explain(fault.context[0])
    rule, limit = str(fault.validator), fault.validator_value
    where = ".".join(map(str, list(fault.absolute_path)[1:]))
    if rule in _BOUNDS:
        problem = (
            f"Must {'have' if rule.endswith('Items') else 'be'} {_BOUNDS[rule].format(limit)}."
        )
    elif rule == "format":
        problem = f"Must be {_FORMATS[str(limit)]}."
    elif rule == "enum":
        problem = f"Must be one of {_listed(limit)[1:].removesuffix(']')}."
    elif rule == "type":
        problem = f"Must be {_TYPES.get(str(limit), limit)}."
    elif rule == "pattern" and not str(fault.instance).strip():
        problem = "Must not be blank."
    elif rule in ("required", "additionalProperties"):
        problem = f"{fault.message}."
    else:
        problem = f"Does not fit {rule}: {_listed(limit)}."
    return f"{where}: {problem}" if where else problem


def _listed(limit: Any) -> str:
    text = json.dumps(limit, default=float, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:200]}…"
