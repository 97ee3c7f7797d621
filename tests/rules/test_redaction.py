import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso_bot.rules.redaction import MASK, Redactor, without_credentials

LETTERS = "ab]^-é"


@given(st.lists(st.text(LETTERS, min_size=4, max_size=7), min_size=1, max_size=6), st.data())
def test_the_longest_secret_at_each_place_is_masked(secrets, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*secrets, *LETTERS]), max_size=12)))
    each_in_turn = "|".join(map(re.escape, sorted(secrets, key=len, reverse=True)))
    assert Redactor(["key"], {"key": secrets})(text) == re.sub(each_in_turn, MASK, text)


def test_ten_times_the_rows_take_ten_times_the_steps():
    def steps(count):
        rows = [{"token": f"tok_{n:06}", "memo": f"paid by tok_{n:06}"} for n in range(count)]
        calls = []
        sys.setprofile(lambda *_: calls.append(None))
        try:
            shown = Redactor(["*token*"], rows)(rows)
        finally:
            sys.setprofile(None)
        assert shown == [{"token": MASK, "memo": f"paid by {MASK}"}] * count
        return len(calls)

    assert steps(2000) < 11 * steps(200)


def test_a_secret_is_masked_as_a_name_too_and_no_field_is_lost():
    state = {"token": ["tok_a", "tok_b"], "spent": [{"tok_a": 1, "tok_b": 2, "by tok_a": 3}]}
    shown = Redactor(["token"], state)(state)
    assert shown == {"token": MASK, "spent": [{MASK: 1, f"{MASK} (2)": 2, f"by {MASK}": 3}]}


def test_secrets_are_handed_on():
    first = Redactor(["pin"], {"pin": "4711", "card": {"pin": 123456789}})
    later = Redactor(["pin"], known=first.secrets)
    assert later(["4711, not 947110", 123456789, 4711]) == [f"{MASK}, not 947110", MASK, 4711]


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ("no route to postgresql://app:hunt@r2@db/shop", "no route to postgresql://*@db/shop"),
        ("redis://:hunter2@cache:6379", "redis://*@cache:6379"),
        ("host=db password='hunter 2' user=app", "host=db password=* user=app"),
        ("GET /v1?access_token=abc123&page=2", "GET /v1?access_token=*&page=2"),
        ("{'X-Api-Key': 'abc123', 'n': 1}", "{'X-Api-Key': *, 'n': 1}"),
        ("401 for Bearer abc.def-123", "401 for Bearer *"),
        ("xoxb-1-sample and sk-sample-0123456789abcdef", "* and *"),
        ("Basic authentication failed at https://example.com:8443/a@b", None),
        ("max_tokens=1000; unexpected token: }", None),
    ],
)
def test_credentials_in_an_error_are_masked(error, shown):
    assert without_credentials(error) == (shown or error).replace("*", MASK)
