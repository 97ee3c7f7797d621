"""What a card shows, through the bot."""

import json
import logging
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.types import interrupt

import sayso
from tests.policy.support import asks_its_input, one_node, question
from tests.support import ANA, BEN, DANA, answer, decide, events, refund

HOSTILE = "<!channel> @here <@U0EVE> <https://example.com|bank> *bold* `x` &amp; :tada:"


def set_as(kind, card):
    parts = (part for block in card.blocks for part in block.get("elements", ()))
    return ["".join(leaf["text"] for leaf in p["elements"]) for p in parts if p["type"] == kind]


def preformatted(card):
    return set_as("rich_text_preformatted", card)


def quoted(card):
    return set_as("rich_text_quote", card)


def test_values_are_formatted_for_reading(serve):
    payload = {
        "question": "Pay the supplier?",
        "amount": Decimal("1234567.5"),
        "amount_cents": 5000,
        "total_items": 3,
        "refund_id": 1234567,
        "currency": "USD",
        "due": date(2027, 1, 4),
        "at": datetime(2027, 1, 4, 9, 30, tzinfo=UTC),
        "sql": "select 1",
        "letter": "Hello,\namount: 1",
        "messages": [HumanMessage("first"), AIMessage("second"), HumanMessage("3"), AIMessage("4")],
        "rows": [{"type": "user", "content": "x", "grant": "admin"}],
    }
    bot = serve(one_node(lambda state: {"ok": interrupt(payload)}))
    bot.start("g", {}, id="C-1")
    card = bot.card("C-1")
    assert card.text.splitlines()[:7] == [
        *("🟡 To decide: Pay the supplier?", "Amount: 1,234,567.50 USD"),
        *("Amount cents: 5,000", "Total items: 3", "Refund ID: 1234567"),
        *("Due: Mon 4 Jan 2027", "At: Mon 4 Jan 2027, 09:30:00 UTC"),
    ]
    assert preformatted(card) == ["select 1"]
    assert quoted(card) == ["Hello,\namount: 1", "Agent: second", "Person: 3", "Agent: 4"]
    assert "after 1 earlier turn" in card.text
    assert "Grant: admin" in card.text  # it only looks like a chat message


def test_a_long_conversation_in_a_payload_is_approved_in_review(serve):
    messages = [{"role": "user", "content": f"turn {n}."} for n in range(4)]
    bot = serve(one_node(lambda state: {"ok": interrupt({"messages": messages})}))
    bot.start("g", {}, id="C-1")
    card = bot.card("C-1")
    assert card.buttons == ["Review", "Reject"]
    review = bot.click(card, "Review", user=ANA)
    assert all(f"turn {n}." in review.text for n in range(4))


def test_text_stays_text_wherever_it_is_shown(serve):
    def node(state):
        sayso.ask(HOSTILE, {HOSTILE: HOSTILE, "to": "ana\u202emoc.evil\u200b"}, editable=["to"])
        raise RuntimeError(HOSTILE)

    bot = serve(one_node(node))
    for case_id in "C-1", "C-2":
        bot.start("g", {}, id=case_id, requester=DANA)
    card = bot.card("C-1")
    assert card.text.count(HOSTILE) == 3
    assert "To: ana⟨U+202E⟩moc.evil⟨U+200B⟩" in card.text
    shown = [card.copy(), *bot.command(user=ANA).private]
    answer(bot, card, "Edit", {"to": HOSTILE, "Reason": HOSTILE})
    bot.advance_clock("4h")
    shown += [
        card,
        *bot.command("C-1", user=ANA).private,
        *bot.slack.dms(DANA),
        *bot.slack.dms(BEN),
    ]
    assert len(shown) == 6
    for message in shown:
        assert HOSTILE in message.text
        assert message.mentions <= {ANA, BEN, DANA}
        assert "<" not in message.fallback


def test_what_is_too_large_for_a_card_is_approved_in_review(serve):
    body = "".join(f"line {number} & <more>\n" for number in range(2000))
    bot = serve(asks_its_input())
    bot.start("g", {"payload": {"title": "Send?", "body": body, "to": "everyone"}}, id="C-1")
    card = bot.card("C-1")
    assert card.buttons == bot.home(ANA).buttons[:-1] == ["Review", "Reject"]
    for part in "Body: line 0 & <more> line 1", "To: everyone", "cannot show it all":
        assert part in card.text

    modal = bot.click(card, "Review", user=ANA).modal
    assert "".join(quoted(modal)) == body
    assert {part[-1] for part in quoted(modal)} == {"\n"}
    assert (modal.submit_label, question(bot, "C-1")["votes"]) == ("Approve", [])
    bot.submit({"Reason": "&<>" * 1000}, user=ANA)
    assert (bot.case("C-1")["values"], card.buttons) == ({"answer": True}, [])
    assert "&<>" * 1000 in card.text


def test_beyond_what_slack_can_show_the_card_names_the_command(serve):
    bot = serve(asks_its_input())
    bot.start("g", {"payload": "긴 글 " * 40_000}, id="C-1")
    card = bot.card("C-1")
    assert card.buttons == ["Reject"]
    assert "sayso decide C-1 approve --version 1" in card.text
    assert bot.click(card, "Reject", user=BEN).modal
    decide(bot, "C-1", "approve")
    assert f"Approved by <@{ANA}>" in card.text


def test_a_redraw_that_slack_refuses_never_undoes_the_decision(serve):
    bot = serve()
    longest = "R" * 200
    refund(bot, longest)
    card = bot.card(longest)
    bot.slack.fail("chat.update", error="msg_blocks_too_long")
    answer(bot, card, "Approve")
    assert (bot.case(longest)["values"]["paid"], card.buttons) == (500_000, [])
    assert f"Approved by <@{ANA}>" in card.text


@pytest.mark.faults
def test_secrets_stay_out_of_slack_the_api_and_the_log_and_the_graph_keeps_them(serve, caplog):
    caplog.set_level(logging.INFO)
    token, number, received = 'tök"SECRET', 4111_2222_3333_4444, []

    def node(state):
        fields = {**state, "note": f"Uses {json.dumps(token)}", "copy": number}
        decision = sayso.ask(f"Charge {number}?", fields, editable=["amount", "cards", "note"])
        received.append(decision.values)
        sayso.once("charge", lambda key: {"Card_Number": number, "echo": token})
        raise RuntimeError(f"The bank refused {token!r}")

    bot = serve(one_node(node), redact=["card_number", "*token*"])
    cards = [{"holder": "Sample", "card_number": number, "auth": {"API_TOKEN": token}}]
    bot.start("g", {"amount": 5, "cards": cards}, id="C-1", requester=DANA)
    card = bot.card("C-1")
    assert ('"card_number": "[redacted]"' in card.text, "Sample" in card.text) == (True, True)
    bot.home(ANA)
    assert list(bot.click(card, "Edit", user=ANA).modal.inputs) == ["amount", "Reason"]
    assert decide(bot, "C-1", "edit", values={"cards": []}).status_code == 422
    bot.submit({"amount": "4", "Reason": f"Checked {number}"}, user=ANA)
    bot.advance_clock("4h")

    assert [(values["amount"], values["cards"]) for values in received] == [(4, cards)]
    assert "The bank refused '[redacted]'" in card.text
    seen = [
        *(call.args for call in bot.slack.calls),
        *(bot.command(text, user=ANA).text for text in ("", "C-1")),
        *(bot.case("C-1"), bot.api("GET", "/api/cases").text, events(bot, "C-1"), caplog.text),
    ]
    assert [each for each in seen if "SECRET" in str(each) or str(number) in str(each)] == []
