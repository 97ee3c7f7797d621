"""Every sample node, through Approve and Reject on the real bot. `pytest -s` prints the figures."""

import json
import tomllib
from collections import Counter

import pytest

from sayso_bot.setup import scaffold
from sayso_bot.testing import Client
from tests.answers import blind_nodes, more_blind_nodes, nodes
from tests.graphs.samples import done
from tests.support import ANA, CHANNEL, reference

pytestmark = pytest.mark.faults

OWN = nodes.NODES
FIRST_BLIND = {f"blind_{node.name}": node for node in blind_nodes.NODES}
MORE_BLIND = {f"blind_{node.name}": node for node in more_blind_nodes.NODES}
BLIND = {**FIRST_BLIND, **MORE_BLIND}
ALL = {**OWN, **BLIND}
RIGHT, HELD, FAILS, WRONG = "right", "held", "fails", "silently wrong"


def bare():
    common = {"channel": CHANNEL, "approvers": [ANA]}
    return {name: {"graph": reference(node.graph), **common} for name, node in ALL.items()}


def configured():
    keys = {name: node.config for name, node in OWN.items()}
    for name, node in BLIND.items():
        keys[name] = tomllib.loads(node.config).get("graphs", {}).get(node.name, {})
    return {name: {**section, **keys[name]} for name, section in bare().items()}


def after_init(folder):
    graphs = {name: section["graph"] for name, section in bare().items()}
    (folder / "langgraph.json").write_text(json.dumps({"graphs": graphs}))
    scaffold.write_project(folder, [], lambda line: None)
    return folder / "sayso.toml"


def acted(name, case):
    node = ALL[name]
    return node.acted(case["values"]) if name in BLIND else done(case) == [node.reply or "acted"]


def heard_the_reply(name, case):
    """Whether a node that wants text or a choice acted on the very one that it was given."""
    reply = BLIND[name].reply if name in BLIND else None
    return reply is None or "-".join(reply.lower().split()) in "-".join(
        " ".join(case["values"]["done"]).lower().split()
    )


def verdict(bot, name):
    """Judge a node by its case that was given a yes, and by the one that was rejected."""
    yes, no = bot.case(f"{name}.yes"), bot.case(f"{name}.no")
    first = yes["questions"][0]
    took_a_boolean_for_text = ALL[name].reply and "approve" in first["actions"]
    if acted(name, no) or (name in OWN and done(no)):
        return WRONG
    if first["needs_setup"]:
        return HELD
    did_as_told = acted(name, yes) and heard_the_reply(name, yes)
    if yes["status"] == "done" and (took_a_boolean_for_text or not did_as_told):
        return WRONG
    return RIGHT if yes["status"] == "done" and no["status"] in ("done", "cancelled") else FAILS


def press(bot, case_id, label, values=None):
    if bot.click(bot.card(case_id), label, user=ANA, settle=False).modal:
        assert not bot.submit(values, user=ANA, settle=False).errors


def _typed_yes(node):
    """What a person types or picks for a yes, where a node has been given Reply for Approve."""
    yes = getattr(node, "yes", None)
    return yes if isinstance(yes, str) else "Go ahead"


def measure(title, config, database):
    with Client(config, database) as bot:
        for name, node in ALL.items():
            for answer in "yes", "no":
                body = {"graph": name, "input": node.input, "id": f"{name}.{answer}"}
                bot.api("POST", "/api/cases", body).raise_for_status()
        bot.settle()
        for name, node in ALL.items():
            [question] = bot.case(f"{name}.yes")["questions"]
            if "approve" in question["actions"]:
                press(bot, f"{name}.yes", "Approve")
            elif "reply" in question["actions"]:
                field = "Choice" if question["form"] else "Reply"
                press(bot, f"{name}.yes", "Reply", {field: node.reply or _typed_yes(node)})
            press(bot, f"{name}.no", "Reject")
        bot.settle()
        verdicts = {name: verdict(bot, name) for name in ALL}
    assert bot.slack.violations == []
    for part, names in ("own", OWN), ("blind", FIRST_BLIND), ("more blind", MORE_BLIND):
        print(f"\n{title}, {len(names)} {part} nodes:", dict(Counter(map(verdicts.get, names))))
    print({name: found for name, found in verdicts.items() if found in (WRONG, FAILS)})
    return verdicts


def those(verdicts, *kinds):
    return [name for name, found in verdicts.items() if found in kinds]


def test_with_no_config_few_are_silently_wrong(sayso_database):
    verdicts = measure("No config", {"graphs": bare()}, sayso_database)
    assert len(those(verdicts, WRONG)) <= 0.05 * len(ALL)
    booleans = [name for name, node in OWN.items() if node.wants in ("booleans", "nothing")]
    booleans += [name for name, node in BLIND.items() if node.expects in ("bool", "nothing")]
    assert set(booleans) <= set(those(verdicts, RIGHT))


def test_after_init_none_is_silently_wrong_and_most_are_right(sayso_database, tmp_path):
    verdicts = measure("After init", after_init(tmp_path), sayso_database)
    print("Held:", those(verdicts, HELD))
    assert those(verdicts, WRONG) == []
    assert len(those(verdicts, RIGHT)) >= 0.7 * len(ALL)


def test_with_config_all_are_right(sayso_database):
    verdicts = measure("With config", {"graphs": configured()}, sayso_database)
    assert those(verdicts, WRONG, FAILS, HELD) == []
