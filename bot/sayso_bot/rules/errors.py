"""The ways in which Sayso says no. Each message names the cause and what to do."""


class SetupError(Exception):
    """A setting is missing or wrong. One line, naming the key and the fix."""


class Refusal(Exception):
    """A request that changes nothing."""

    code = "refused"

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code


class NotFound(Refusal):
    code = "not_found"


class NotAllowed(Refusal):
    code = "not_allowed"


class Conflict(Refusal):
    code = "conflict"


class Invalid(Refusal):
    code = "invalid"


class BadValues(Invalid):
    """Carries a message per field, so that a modal can show each in its place."""

    code = "bad_values"

    def __init__(self, fields: dict[str, str]) -> None:
        super().__init__(" ".join(f"{name}: {problem}" for name, problem in fields.items()))
        self.fields = fields


class Outage(Exception):
    """A service that Sayso depends on has failed. That is expected, and no fault of Sayso's."""


class UnknownName(Invalid):
    """An e-mail address, `@group` or `#channel` that means nothing in Slack, or several things."""

    code = "unknown_name"


class SlackUnavailable(Refusal):
    """Slack had to be asked, and did not answer. `retry_after` is how long it said to wait."""

    code = "unavailable"

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class NotNow(Exception):
    """A job cannot go on yet, and nothing is wrong with it."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"again in {seconds:.1f} s")
        self.seconds = seconds


def no_such_case(case_id: str) -> NotFound:
    return NotFound(f"There is no case {case_id[:200]} that you can see. Check the id.")
