"""`sayso demo`, in a real browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import Replica

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


@pytest.mark.faults
@pytest.mark.skipif(BROWSER is None, reason="there is no Chromium on PATH")
def test_approve_cut_reject_remind_inspect_and_revise(tmp_path):
    demo = Replica(["demo", "--no-browser"], tmp_path, os.environ)
    try:
        demo.wait_until_healthy()
        with sync_playwright() as playwright:
            flags = ["--disable-background-networking", "--disable-component-update"]
            page = playwright.chromium.launch(executable_path=BROWSER, args=flags).new_page()
            expect.set_options(timeout=30_000)
            page.goto(demo.url)
            visit(page)
    finally:
        demo.process.terminate()
        assert demo.process.wait(60) == 0, demo.log
    assert "Traceback" not in demo.log


def visit(page):
    messages = page.get_by_role("log", name="Messages").get_by_role("article")

    def card(case_id):
        return messages.filter(has_text=f"{case_id} ·").first

    def press(case_id, label):
        card(case_id).get_by_role("button", name=label, exact=True).click()

    press("R-1042", "Edit")
    form = page.get_by_role("dialog", name="Edit")
    form.get_by_label("amount").fill("0")
    form.get_by_role("button", name="Approve with changes").click()
    expect(form.get_by_label("amount")).to_have_accessible_description(
        re.compile("Must be more than 0")
    )
    form.get_by_label("amount").fill("50000")
    form.get_by_role("button", name="Approve with changes").click()
    expect(card("R-1042")).to_contain_text("500,000 KRW → 50,000 KRW")
    expect(card("R-1042")).to_contain_text("50,000 KRW would have been paid")

    press("R-1043", "Reject")
    form = page.get_by_role("dialog", name="Reject")
    form.get_by_label("Reason").fill("<b>It was delivered</b>")
    form.get_by_role("button", name="Reject").click()
    expect(card("R-1043")).to_contain_text("Rejected by @Ana")
    expect(card("R-1043")).to_contain_text("<b>It was delivered</b>")

    page.get_by_role("button", name="Skip to next reminder").click()
    card("R-1041").get_by_role("button", name="1 reply").click()
    expect(page.get_by_role("log", name="Replies")).to_contain_text("has waited 4 hours")

    for person in "Ana", "Cho":
        page.get_by_role("radio", name=re.compile(f"^{person}")).check()
        press("R-1041", "Approve")
        page.get_by_role("alertdialog").get_by_role("button", name="Approve").click()
        expect(card("R-1041")).to_contain_text(f"@{person}")
    expect(card("R-1041")).to_contain_text("2,400,000 KRW would have been paid")

    page.get_by_label("Slash command").fill("/approvals r-1042")
    page.get_by_label("Slash command").press("Enter")
    reply = messages.filter(has_text="Only visible to you")
    for text in "Requested", "500,000", "Approved", "50,000", "Payout", "Timeline":
        expect(reply).to_contain_text(text)

    page.get_by_role("radio", name="Dana").check()
    page.get_by_role("button", name="Direct messages").click()
    messages.get_by_role("button", name="Answer").first.click()
    form = page.get_by_role("dialog", name="Answer")
    form.get_by_role("textbox").fill("No, it is lost.")
    form.get_by_role("button", name="Send").click()
    expect(messages.filter(has_text="You answered")).to_contain_text("it is lost")
    page.get_by_role("radio", name="Ben").check()
    page.get_by_role("button", name="europe").click()
    for text in "@Ben covers for @Finn", "it is lost":
        expect(card("R-1044")).to_contain_text(text)
    press("R-1044", "Approve")
    page.get_by_role("alertdialog").get_by_role("button", name="Approve").click()
    expect(card("R-1044")).to_contain_text("Approved by @Ben on behalf of @Finn")

    page.get_by_role("button", name="lesson").click()
    expect(card("L-12")).to_contain_text("No model was used")
    press("L-12", "Reply")
    form = page.get_by_role("dialog", name="Reply")
    form.get_by_role("textbox").fill("title: How plants eat")
    form.get_by_role("button", name="Send").click()
    third = messages.filter(has_text="Draft: 3")
    expect(third).to_contain_text("+ Title: How plants eat")
    third.get_by_role("button", name="Approve").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Approve").click()
    expect(third).to_contain_text("The lesson was delivered")

    page.get_by_role("button", name="replacement").click()
    press("S-31", "Reply")
    form = page.get_by_role("dialog", name="Reply")
    form.get_by_label("Choice").select_option(label="Courier, tomorrow")
    form.get_by_role("button", name="Send").click()
    note = messages.filter(has_text="What should the note").first
    note.get_by_role("button", name="Reply", exact=True).click()
    form.get_by_role("textbox").fill("Sorry about the lid")
    form.get_by_role("button", name="Send").click()
    expect(note).to_contain_text('Courier, tomorrow, with the note "Sorry about the lid"')

    page.get_by_role("button", name="chat").click()
    for case_id, amount in ("chat-58", "48.00"), ("chat-58.2", "12.50"):
        press(case_id, "Approve")
        page.get_by_role("alertdialog").get_by_role("button", name="Approve").click()
        expect(card(case_id)).to_contain_text(f"dry run of ${amount}")
    expect(card("chat-58.2")).to_contain_text("We have refunded $48.00")

    page.get_by_role("button", name="Start a case").click()
    page.get_by_label("Case id").fill("R-7")
    page.get_by_role("button", name="Start", exact=True).click()
    page.get_by_role("button", name="refund").click()
    expect(card("R-7")).to_contain_text("requested by Dana")
