"""A bad policy stops the start, with the key and the fix."""

from datetime import timedelta
from pathlib import Path

import pytest

from sayso_bot.config import GraphConfig, parse_config
from sayso_bot.rules.errors import SetupError
from tests.support import ANA, BEN, CHO, config

OVER = {"field": "amount", "over": 5}
SEOUL = {"timezone": "Asia/Seoul"}
ABSENT = object()


def parsed(**keys):
    section = {k: v for k, v in config(**keys)["graphs"]["g"].items() if v is not ABSENT}
    return parse_config({"graphs": {"g": section}}, Path()).graphs["g"]


def rule(when=OVER, **keys):
    return {"rules": [{"when": when, "approvers": [CHO], **keys}]}


@pytest.mark.parametrize(
    ("keys", "key", "fix"),
    [
        ({"approvers": ABSENT}, "approvers", '["anyone"]'),
        ({"approvers": []}, "approvers", "Add Slack ids"),
        ({"approvers": [""]}, "approvers[1]", "member id"),
        ({"approvers": [ANA, "ben"]}, "approvers[2]", "Copy member ID"),
        ({"approvers": ["support"]}, "approvers[1]", "user group id"),
        ({"approvers": ["C0GENERAL"]}, "approvers[1]", "member id"),
        ({"approvers": 7}, "approvers", "a list"),
        ({"approvers": ABSENT, "aprovers": [ANA]}, "aprovers", "Did you mean approvers?"),
        ({"channel": "#two words"}, "channel", "(C…)"),
        ({"channel": "general"}, "channel", "(C…)"),
        ({"quorum": 3}, "quorum", "Lower quorum or add approvers"),
        ({"approvers": [ANA, ANA.lower()], "quorum": 2}, "quorum", "lists only 1"),
        ({"quorum": 0}, "quorum", "1"),
        ({"quorum": True}, "quorum", "whole number"),
        ({"self_approval": "maybe"}, "self_approval", "true or false"),
        ({"expire_after": "1d"}, "expire_after", "is not a setting"),
        ({"remind_every": "never"}, "remind_every", '"90m"'),
        ({"remind_every": 0}, "remind_every", '"90m"'),
        ({"remind_every": "0s"}, "remind_every", "between one second and one year"),
        ({"remind_every": "5ms"}, "remind_every", '"90m"'),
        ({"escalate_after": "1d"}, "escalate_to", "List who is to be told"),
        ({"escalate_to": ["anyone"]}, "escalate_to", "List who is to be told"),
        ({"working_hours": {"timezone": "Mars/Base"}}, "working_hours.timezone", "Asia/Seoul"),
        ({"working_hours": {"from": "09:00"}}, "working_hours.timezone", "Asia/Seoul"),
        ({"working_hours": {**SEOUL, "days": "weekdays"}}, "working_hours.days", "mon-fri"),
        ({"working_hours": {**SEOUL, "days": []}}, "working_hours.days", "mon-fri"),
        ({"working_hours": {**SEOUL, "to": "6pm"}}, "working_hours.to", "18:30"),
        ({"working_hours": {**SEOUL, "to": "09:00"}}, "working_hours", "whole days"),
        ({"working_hours": {**SEOUL, "form": "09:00"}}, "working_hours.form", "mean from?"),
        ({"working_hours": "9-5"}, "working_hours", "table"),
        (rule(quorum=2), "rules[1]", "Lower quorum"),
        (rule(approvers=[]), "rules[1].approvers", "Add Slack ids"),
        ({**rule(approvers=[ANA]), "quorum": 2}, "rules[1]", "3 different people"),
        ({"rules": rule(approvers=[CHO])["rules"] * 2}, "rules[1], rules[2]", "3 different"),
        (rule({}), "rules[1].when", 'field = "amount"'),
        (rule({"field": "amount"}), "rules[1].when", "over = 1000"),
        (rule({"field": " ", "over": 1}), "rules[1].when", 'field = "amount"'),
        (rule({"tool": " "}), "rules[1].when", 'tool = "name"'),
        (rule({**OVER, "over": "1,000"}), "rules[1].when.over", "number"),
        (rule({**OVER, "over": float("nan")}), "rules[1].when.over", "number"),
        (rule({"field": "amount", "above": 1}), "rules[1].when.above", "over"),
        ({"rules": rule()["rules"][0]}, "rules", "[[graphs.<name>.rules]]"),
        ({"durability": "fast"}, "durability", "sync"),
    ],
)
def test_a_bad_policy_names_the_key_and_the_fix(keys, key, fix):
    with pytest.raises(SetupError) as refusal:
        parsed(**keys)
    message = str(refusal.value)
    assert message.startswith("sayso.toml: graphs.g")
    assert (key in message, fix in message, "\n" in message) == (True, True, False), message


def test_harmless_spellings_are_forgiven():
    hours = {"days": ["Sat", "sunday"], "from": "9:00", "timezone": " asia/seoul"}
    policy = parsed(approvers=" u0ana ", remind_every="1h 30 Minutes", working_hours=hours)
    assert (policy.approvers, policy.remind_every) == ((ANA,), timedelta(minutes=90))
    assert policy.working_hours.days == ("saturday", "sunday")
    assert policy.working_hours.timezone == "Asia/Seoul"


def test_rules_that_never_match_together_may_share_a_person():
    rules = [{"when": {"tool": tool}, "approvers": [CHO]} for tool in ("run_sql", "send_mail")]
    assert len(parsed(rules=rules).rules) == 2


def test_a_stored_config_reads_back_the_same():
    hours = {"days": "fri-mon", "from": "22:30", "to": "24:00", **SEOUL}
    policy = parsed(
        **rule({"field": "a.b", "over": 0.1, "tool": "pay"}),
        working_hours=hours,
        remind_every="1.5s",
        escalate_after="366d",
        escalate_to=[BEN],
    )
    assert GraphConfig.model_validate(policy.model_dump(mode="json", exclude_none=True)) == policy
