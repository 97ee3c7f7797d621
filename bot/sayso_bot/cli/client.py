"""The HTTP API, from the caller's side."""

import contextlib
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from sayso_bot import settings
from sayso_bot.cli.terminal import Exit, Failure, progress, show_json
from sayso_bot.rules import ids
from sayso_bot.rules.errors import Invalid, SetupError

DEFAULT_URL = "http://127.0.0.1:8000"
_LONGEST_POLL = 20  # seconds; proxies cut off a longer silence
_EXITS = {
    401: Exit.NOT_ALLOWED,
    403: Exit.NOT_ALLOWED,
    404: Exit.NOT_FOUND,
    409: Exit.CONFLICT,
    413: Exit.MISTAKE,
    422: Exit.MISTAKE,
}


class Api:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        self._where = str(http.base_url.copy_with(userinfo=b"")).rstrip("/")

    def get(self, case_id: str | None, route: str = "", **params: Any) -> Any:
        return self._send("GET", case_id, route, params=_given(params))

    def post(self, case_id: str | None, route: str = "", /, **body: Any) -> Any:
        return self._send("POST", case_id, route, content=json.dumps(_given(body)))

    def await_end(self, case: Any, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        with progress(f"Waiting for {case['id']} to end"):
            while case["status"] in ("running", "waiting"):
                if (left := deadline - time.monotonic()) <= 0:
                    break
                case = self.get(case["id"], wait=round(min(_LONGEST_POLL, left), 3))
        return case

    def _send(self, method: str, case_id: str | None, route: str, **request: Any) -> Any:
        case = "" if case_id is None else f"/{quote(ids.case_id(case_id))}"
        try:
            response = self._http.request(method, f"/api/cases{case}{route}", **request)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            fix = "Start `sayso serve`, or name the server with --url or SAYSO_URL."
            message = f"Cannot reach {self._where} ({error}). {fix}"
            raise Failure(Exit.UNAVAILABLE, message) from None
        except httpx.HTTPError as error:
            fix = "The request may have arrived: look with `sayso show` or `sayso cases`."
            message = f"No answer from {self._where} ({type(error).__name__}). {fix}"
            raise Failure(Exit.UNAVAILABLE, message) from None
        with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
            answer = response.json()
            if not response.is_success:
                code = _EXITS.get(response.status_code, Exit.UNAVAILABLE)
                raise Failure(code, answer["message"], answer["error"])
            if answer.keys() & {"questions", "cases", "events"}:
                return answer
        message = f"{self._where} answered HTTP {response.status_code}, and not as Sayso does."
        raise Failure(Exit.UNAVAILABLE, f"{message} Check --url or SAYSO_URL.")


@contextlib.contextmanager
def connected(
    url: str | None, key: str | None, person: str | None, as_json: bool, *, deciding: bool = False
) -> Iterator[Api]:
    """Yield a client of the server's API.

    With `as_json`, a failure inside is printed in the API's form too.
    """
    try:
        try:
            settings.load_env_file(Path())
            address = _address(url or settings.setting("SAYSO_URL") or DEFAULT_URL)
            headers = {
                b"User-Agent": b"sayso-cli",
                b"Content-Type": b"application/json",
                b"X-API-Key": _key(key, person, deciding).encode(),
            }
            local = address.host in ("127.0.0.1", "localhost", "::1")  # no proxy is meant for it
            with httpx.Client(
                base_url=address, headers=headers, timeout=_LONGEST_POLL + 10, trust_env=not local
            ) as http:
                yield Api(http)
        except (SetupError, Invalid) as error:
            raise Failure(Exit.MISTAKE, str(error)) from None
    except Failure as failure:
        if as_json:
            show_json({"error": failure.error, "message": str(failure)})
        raise


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _address(text: str) -> httpx.URL:
    with contextlib.suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    raise SetupError(f"--url or SAYSO_URL must be an address, such as {DEFAULT_URL}")


def _key(given: str | None, person: str | None, deciding: bool) -> str:
    if given is not None and person is not None:
        raise SetupError("Give --key or --as, not both.")
    key = _from_environment(person, deciding) if given is None else given.strip()
    if not key or not key.isprintable():
        raise SetupError("The API key is empty or holds a stray character. Copy it again.")
    return key


def _from_environment(person: str | None, deciding: bool) -> str:
    own, approvers = settings.setting("SAYSO_API_KEY"), settings.approver_keys()
    keys = {owner: key for key, owner in approvers.items()}
    if person is not None:
        if (person := ids.user_id(person, "--as")) not in keys:
            raise SetupError(f"SAYSO_APPROVER_KEYS has no key for {person}. Add {person}:key.")
        return keys[person]
    if own and (not deciding or not approvers or own in approvers):
        return own
    if len(keys) > 1:
        raise SetupError(f"Say who you are with --as: {', '.join(keys)}.")
    if not keys:
        name = "SAYSO_APPROVER_KEYS" if deciding else "SAYSO_API_KEY"
        raise SetupError(f"{name} is not set. Set it as on the server, or give --key.")
    return next(iter(approvers))
