"""/api/cases"""

import threading
from concurrent.futures import ThreadPoolExecutor

from tests.policy.support import asks_its_input
from tests.support import ANA, DANA, EVE, decide, kinds, refund

START = {"graph": "g", "id": "R-1", "input": {"order": "1", "amount": 500_000}}


def test_the_case_as_the_api_gives_it(serve):
    bot = serve()
    waiting = refund(bot, requester=DANA)
    [question] = waiting["questions"]
    assert (waiting["thread_id"], waiting["epoch"], waiting["requester"]) == ("R-1:1", 1, DANA)
    assert (question["node"], question["actions"]) == ("approve", ["approve", "edit", "reject"])
    assert (question["approved"], question["decision"]) == (None, None)
    assert question["waiting_for"] == ["U0ANA", "U0BEN"]
    assert question["next_reminder"] > question["asked_at"]

    assert decide(bot, "R-1", " Edit ", values={"amount": "50,000"}).status_code == 200
    [question] = bot.case("R-1")["questions"]
    assert (question["waiting_for"], question["next_reminder"]) == ([], None)
    assert question["approved"] == {"order": "88213", "amount": 50000, "currency": "KRW"}
    assert [(vote["by"], vote["action"]) for vote in question["votes"]] == [(ANA, "edit")]
    assert kinds(bot, "R-1") == [
        "started",
        "asked",
        "voted",
        "decided",
        "resumed",
        "executed",
        "done",
    ]


def test_the_same_request_starts_one_case_and_other_input_is_a_conflict(serve):
    bot = serve()
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: bot.api("POST", "/api/cases", START), range(8))
    assert sorted(answer.status_code for answer in answers) == [200] * 7 + [201]
    reordered = {**START, "input": {"amount": 500_000, "order": "1"}}
    assert bot.api("POST", "/api/cases", reordered).status_code == 200
    clash = bot.api("POST", "/api/cases", {**START, "input": {"order": "1", "amount": 7}})
    assert (clash.status_code, clash.json()["error"]) == (409, "exists")
    bot.settle()
    assert len(bot.cards("R-1")) == 1


def test_ids_of_any_script_and_ids_that_are_made_up(serve):
    bot = serve()
    for given in "환불-1", "धनवापसी_2", "a.b", "x" * 200:
        assert refund(bot, given)["id"] == given
        assert bot.card(given).buttons
    assert refund(bot, " cafe\u0301 ")["id"] == "caf\u00e9"
    assert refund(bot, None)["id"] != refund(bot, None)["id"]
    for bad in "", "..", "a b", "a/b", "a:1", "<!here>", "a\u202eb", "a\x00":
        answer = bot.api("POST", "/api/cases", {**START, "id": bad})
        assert (answer.status_code, answer.json()["error"]) == (422, "bad_id"), bad


def test_bad_requests_name_their_cause(serve):
    bot = serve()
    for change, cause in [
        ({"graph": "nope"}, "The graphs are: g"),
        ({"input": None}, "input is missing"),
        ({"input": [1]}, "input must be an object"),
        ({"input": {"order": "1", "amuont": 5}}, "input.amuont"),
        ({"input": {"order": "a\x00", "amount": 5}}, "NUL"),
        ({"requester": "dana"}, "requester: 'dana' names nobody"),
        ({"inptu": {}}, "inptu"),
    ]:
        answer = bot.api("POST", "/api/cases", {**START, **change})
        assert answer.status_code == 422, change
        assert cause in answer.json()["message"]
    assert bot.api("GET", "/api/cases").json() == {"cases": [], "next": None}
    for path in "/api/cases/R-9", "/api/nothing":
        answer = bot.api("GET", path)
        assert (answer.status_code, answer.json()["error"]) == (404, "not_found")


def test_what_each_key_may_do(serve):
    bot = serve()
    refund(bot, requester=DANA)
    assert decide(bot, "R-1", "approve", user=None).status_code == 403
    assert decide(bot, "R-1", "approve", user=EVE).status_code == 403
    assert bot.api("POST", "/api/cases", {**START, "id": "R-2"}, user=ANA).status_code == 403
    assert bot.api("POST", "/api/cases/R-1/restart", user=ANA).status_code == 403
    assert bot.api("POST", "/api/cases/R-1/cancel", user=EVE).status_code == 404
    seen = {
        user: bot.api("GET", "/api/cases/R-1", user=user).status_code for user in (ANA, DANA, EVE)
    }
    assert seen == {ANA: 200, DANA: 200, EVE: 404}
    assert bot.api("GET", "/api/cases", user=EVE).json()["cases"] == []
    assert bot.api("GET", "/api/cases/R-1/events", user=EVE).status_code == 404

    assert decide(bot, "R-1", "approve", version=2).json()["error"] == "stale"
    assert decide(bot, "R-1", "approve", values={"amount": 5}).status_code == 422
    assert decide(bot, "R-1", "approve").status_code == 200
    again = decide(bot, "R-1", "reject")
    assert (again.status_code, again.json()["message"]) == (
        409,
        f"Already decided by {ANA}: approve.",
    )


def test_listing_filters_and_pages(serve):
    bot = serve()
    for number in range(5):
        refund(bot, f"R-{number}", 500_000 if number % 2 else 5, requester=f"U0P{number % 3}")

    def ids(query):
        page = bot.api("GET", f"/api/cases?{query}").json()
        return [case["id"] for case in page["cases"]], page["next"]

    assert ids("status=Waiting&graph=") == (["R-3", "R-1"], None)
    assert ids("status=&graph=other") == ([], None)
    first, cursor = ids("limit=3")
    assert (first, ids(f"limit=3&cursor={cursor}")) == (
        ["R-4", "R-3", "R-2"],
        (["R-1", "R-0"], None),
    )
    assert ids("requester=u0p1&graph=G") == (["R-4", "R-1"], None)
    assert "The graphs are: g" in bot.api("GET", "/api/cases?graph=other").json()["mistake"]
    for query in "status=asleep", "requester=dana", "requestor=U0P1":
        refused = bot.api("GET", f"/api/cases?{query}")
        assert (refused.status_code, query.split("=")[0] in refused.text) == (422, True)


def test_wait_returns_when_the_case_ends_or_the_time_is_up(serve):
    bot = serve()
    refund(bot)
    assert bot.api("GET", "/api/cases/R-1?wait=0.05").json()["status"] == "waiting"
    decider = threading.Thread(target=decide, args=[bot, "R-1", "approve"])
    decider.start()
    assert bot.api("GET", "/api/cases/R-1?wait=3000").json()["status"] == "done"
    decider.join()


def test_an_id_in_another_letter_case_finds_its_case_unless_two_are_alike(serve):
    bot = serve()
    for case_id in "R-1", "ab", "AB":
        refund(bot, case_id)
    assert [bot.case(typed)["id"] for typed in ("r-1", "ab", "AB")] == ["R-1", "ab", "AB"]
    assert bot.api("POST", "/api/cases/Ab/cancel").status_code == 404
    assert bot.api("POST", "/api/cases/r-1/cancel").json()["status"] == "cancelled"


def test_input_that_no_checkpoint_can_hold_is_refused_at_the_start(serve):
    bot = serve(asks_its_input())
    refused = bot.api("POST", "/api/cases", {"graph": "g", "input": {"payload": 10**20}})
    assert refused.status_code == 422 and "64-bit" in refused.json()["message"]
