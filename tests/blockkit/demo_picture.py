"""Photograph the demo for the README. `make pictures` runs this."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.processes import Replica


def arrange(page):
    """Leave one refund waiting with its reminder open, and one approved with a change."""
    messages = page.get_by_role("log", name="Messages").get_by_role("article")
    waiting, edited, rejected = (messages.filter(has_text=f"R-104{n} ·") for n in (1, 2, 3))
    edited.get_by_role("button", name="Edit").click()
    form = page.get_by_role("dialog", name="Edit")
    form.get_by_label("amount").fill("50000")
    form.get_by_label("Reason").fill("Only one of ten was damaged")
    form.get_by_role("button", name="Approve with changes").click()
    expect(edited).to_contain_text("Result")
    rejected.get_by_role("button", name="Reject").click()
    page.get_by_role("dialog", name="Reject").get_by_role("button", name="Reject").click()
    expect(rejected).to_contain_text("Result")
    page.get_by_role("button", name="Skip to next reminder").click()
    waiting.get_by_role("button", name="1 reply").click()
    expect(page.get_by_role("log", name="Replies")).to_contain_text("has waited")
    expect(page.get_by_text("Skipped")).to_be_hidden()
    waiting.evaluate("card => card.scrollIntoView()")
    page.mouse.move(0, 0)


def photograph(path):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        demo = Replica(["demo", "--no-browser"], Path(folder), os.environ)
        try:
            demo.wait_until_healthy()
            flags = ["--disable-background-networking", "--disable-component-update"]
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=flags
            )
            size = {"width": 1360, "height": 780}
            page = browser.new_page(viewport=size, device_scale_factor=1.25)
            expect.set_options(timeout=30_000)
            page.goto(demo.url)
            arrange(page)
            page.screenshot(path=path)
        finally:
            demo.process.terminate()
            demo.process.wait(60)


if __name__ == "__main__":
    photograph(sys.argv[1])
