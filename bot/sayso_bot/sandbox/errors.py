"""What can go wrong, on the person's side and on the bot's."""


class SandboxError(Exception):
    """A person could not do this: no such button or modal, or the bot did not answer."""


class Refusal(Exception):
    """A Web API call that Slack would answer with `ok: false`."""

    def __init__(self, error: str, **details: object) -> None:
        super().__init__(error)
        self.error = error
        self.details = details


class Violation(Refusal):
    """A refusal caused by the payload itself, which is always a bug in the bot."""

    def __init__(self, error: str, reason: str) -> None:
        super().__init__(error, response_metadata={"messages": [f"[ERROR] {reason}"]})
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.error}: {self.reason}"
