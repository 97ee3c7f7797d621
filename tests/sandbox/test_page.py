"""The browser page, against the lunch app."""

import shutil
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from playwright.async_api import async_playwright, expect

from sayso_bot.sandbox.page import page_app
from tests.sandbox.lunch import ANA, BEN, CHANNEL, literal, section, serving

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
MARKUP = "<img src=x> <b>not bold</b>"


@pytest.fixture
def started():
    return []


@pytest.fixture
async def url(space, web, card, started):
    """The page, mounted behind a small API as the bot mounts it."""
    now = datetime(2027, 1, 4, 12, tzinfo=UTC)
    space.now = lambda: now
    app = FastAPI()

    @app.post("/api/cases")
    async def start(request: Request):
        body = await request.json()
        if body["input"]["portions"] < 1:
            return JSONResponse({"error": "bad_input", "message": "Order at least one."}, 422)
        started.append({**body, "key": request.headers["X-API-Key"]})
        return JSONResponse({"id": body["id"]}, 201)

    async def skip_time():
        space.now = lambda: now + timedelta(hours=4)
        await web.chat_postMessage(channel=CHANNEL, thread_ts=card.ts, text="Still hungry?")
        return "Skipped 4 hours."

    async with serving(app) as address:
        samples = {"lunch": {"portions": 4}}
        page = page_app(space, bot_url=address, api_key="key", samples=samples, skip_time=skip_time)
        app.mount("/", page)
        yield address


@pytest.fixture
async def page(url):
    if not BROWSER:
        pytest.skip("no Chromium on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=BROWSER)
        page = await browser.new_page(timezone_id="UTC")
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        await page.goto(url)
        yield page
        await browser.close()
    assert errors == []


@pytest.mark.faults
@pytest.mark.parametrize("seen", ["socket"], indirect=True)
async def test_a_visit(space, web, seen, started, page):
    def button(name, within=page):
        return within.get_by_role("button", name=name, exact=True)

    log = page.get_by_role("log", name="Messages")
    card = log.get_by_role("article").filter(has_text="Lunch for four")
    await expect(card).to_contain_text("Noodles for @Ben Okafor")

    # A modal shows the bot's errors, and keeps what was typed through an update.
    await button("Change", card).click()
    form = page.get_by_role("dialog", name="Change order")
    await form.get_by_label("Portions").fill("13")
    await form.get_by_label("Size").select_option("Large")
    await form.get_by_label("Kimchi").check()
    await button("Save", form).click()
    await expect(form.get_by_label("Portions")).to_have_accessible_description("Not thirteen.")
    view = space.modal(ANA)
    hinted = {**view.blocks[0], "hint": {"type": "plain_text", "text": "One each"}}
    await web.views_update(
        view_id=view.id, view={**view.definition, "blocks": [hinted, *view.blocks[1:]]}
    )
    await expect(form).to_contain_text("One each")
    await expect(form.get_by_label("Portions")).to_have_value("13")
    await form.get_by_label("Portions").fill("2")
    await page.keyboard.press("Enter")
    await expect(form).to_be_hidden()
    state = {id: each["value"] for id, each in seen[-1]["view"]["state"]["values"].items()}
    assert (state["portions"]["value"], state["size"]["selected_option"]["value"]) == ("2", "large")
    assert [option["value"] for option in state["extras"]["selected_options"]] == ["kimchi"]

    # A private reply is literal text, and only its reader sees it.
    await page.get_by_label("Slash command").fill(f"/approvals {MARKUP}")
    await page.keyboard.press("Enter")
    private = log.get_by_role("article").filter(has_text="Only visible to you")
    await expect(private).to_contain_text(f"You said {MARKUP}")
    await page.get_by_role("radio", name="Ben Okafor").check()
    await expect(private).to_have_count(0)

    # Time skips to a reminder in the thread.
    await button("Skip to next reminder").click()
    await expect(page.get_by_role("status")).to_have_text("Skipped 4 hours.")
    await expect(page.get_by_role("timer")).to_contain_text("4:00")
    await button("1 reply", card).click()
    await expect(page.get_by_role("complementary", name="Thread")).to_contain_text("Still hungry?")
    await button("Close thread").click()

    # Only a confirmed click reaches the bot.
    heard = len(seen)
    for answer in ("Not yet", "Yes, order"):
        await button("Order", card).click()
        await button(answer, page.get_by_role("alertdialog", name="Order lunch?")).click()
    await expect(card).to_contain_text("Ordered by @Ben Okafor")
    assert len(seen) == heard + 1

    # The start form shows the API's refusal, then succeeds.
    await button("Start a case").click()
    start = page.get_by_role("dialog", name="Start a case")
    await start.get_by_label("Case id").fill("L-1")
    await start.get_by_label("Requester").select_option(BEN)
    for text, problem in [("{", "not valid JSON"), ('{"portions": 0}', "Order at least one.")]:
        await start.get_by_label("Input").fill(text)
        await button("Start", start).click()
        await expect(start.get_by_role("alert")).to_contain_text(problem)
    await start.get_by_label("Input").fill('{"portions": 2}')
    await button("Start", start).click()
    await expect(page.get_by_role("status")).to_have_text("Started case L-1.")
    assert started == [
        {"graph": "lunch", "id": "L-1", "input": {"portions": 2}, "requester": BEN, "key": "key"}
    ]

    # New messages disturb neither a reader who has scrolled up nor a half-typed command.
    await web.chat_postMessage(channel=CHANNEL, text="Menu", blocks=[literal("Dish\n" * 80)])
    await expect(log).to_contain_text("Dish")
    await page.get_by_label("Slash command").fill("/appr")
    await card.scroll_into_view_if_needed()
    await web.chat_postMessage(channel=CHANNEL, text="Dessert")
    await expect(log).to_contain_text("Dessert")
    await expect(card).to_be_in_viewport()
    await expect(page.get_by_label("Slash command")).to_have_value("/appr")

    # A DM's permalink leads back to the card, and only web addresses become links.
    link = await web.chat_getPermalink(channel=CHANNEL, message_ts=space.messages(CHANNEL)[0].ts)
    text = f"<{link['permalink']}|Your order> <javascript:void(0)|No link>"
    await web.chat_postMessage(channel=BEN, text="Ready", blocks=[section(text)])
    await page.get_by_role("button", name="Direct messages").click()
    await expect(log.get_by_role("link")).to_have_text(["Your order"])
    await log.get_by_role("link").click()
    await expect(card).to_be_focused()

    await button("Home").click()
    home = page.get_by_role("region", name="Home")
    await expect(home).to_contain_text("Hungry, @Ben Okafor?")
    await button("Change", home).click()
    await expect(form).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(form).to_be_hidden()
    assert (space.modal(BEN), space.violations) == (None, [])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "example.com"}, 403),
        ({"Host": "localhost.example.com"}, 403),
        ({"Origin": "http://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 403),
    ],
)
async def test_only_the_page_itself_may_act(space, card, url, headers, status):
    async with httpx.AsyncClient(trust_env=False) as client:
        response = await client.post(f"{url}/sandbox/skip", json={}, headers=headers)
    assert (response.status_code, len(space.replies(card))) == (status, status == 200)


async def test_a_foreign_host_name_cannot_read_either(url):
    async with httpx.AsyncClient(trust_env=False) as client:
        response = await client.get(f"{url}/sandbox/state", headers={"Host": "example.com"})
    assert response.status_code == 403


@pytest.mark.faults
@pytest.mark.parametrize("seen", ["socket"], indirect=True)
async def test_back_a_phones_width_and_a_restart(space, seen, page):
    await page.set_viewport_size({"width": 375, "height": 667})
    await expect(page.get_by_role("article").first).to_be_in_viewport()
    await page.get_by_role("button", name="Home").click()
    await expect(page.locator("#home-blocks")).not_to_be_empty()
    await page.go_back()
    await expect(page.get_by_role("article").first).to_be_visible()
    await page.go_forward()
    await page.get_by_role("button", name="Start a case").click()
    await page.get_by_label("Input").fill('{"portions": 9}')

    async def after_restart(route):
        state = await (await route.fetch()).json()
        await route.fulfill(json={**state, "run": "another"})

    space.homes.clear()
    await expect(page.locator("#home-blocks")).to_be_empty()
    await page.route("**/samples", lambda route: route.fulfill(json={"lunch": "1", "tea": "2"}))
    await page.route("**/state?*", after_restart)
    await expect(page.locator("#home-blocks")).not_to_be_empty()
    await page.get_by_label("Graph").select_option("tea")
    await expect(page.get_by_label("Input")).to_have_value('{"portions": 9}')
    await page.unroute_all(behavior="ignoreErrors")
