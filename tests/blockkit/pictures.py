"""Photograph the gallery as slack-blocks-to-jsx draws it. `make pictures` runs this."""

import base64
import json
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from sayso_bot.postgres import throwaway_cluster
from sayso_bot.sandbox.page.app import STATIC
from sayso_bot.testing.client import Client
from tests.blockkit import gallery

WIDTHS = {"desktop": (700, 2), "phone": (380, 4)}  # of one message, and how many stand side by side
FOR_THE_MANUAL = "cards"  # the scene of docs/cards.png


def pages():
    with throwaway_cluster() as cluster:
        url = cluster.ensure_database("gallery")
        with Client(gallery.CONFIG, url, groups=gallery.GROUPS) as bot:
            scenes = gallery.scenes(bot)
    refunds = scenes["refunds"]
    scenes[FOR_THE_MANUAL] = [refunds[0], refunds[3], refunds[5], scenes["failures"][0]]
    icon = base64.b64encode((STATIC / "icon.svg").read_bytes()).decode()
    given = {
        "scenes": {name: [shown.blocks for shown in scene] for name, scene in scenes.items()},
        "names": gallery.NAMES,
        "logo": f"data:image/svg+xml;base64,{icon}",
    }
    script = Path(__file__).with_name("render.js")
    return json.loads(subprocess.check_output(["node", script], input=json.dumps(given), text=True))


def photograph(html_by_name, folder):
    folder.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/*", lambda route: route.abort())  # the library's style sheet names fonts
        for name, html in html_by_name.items():
            sizes = {f"{name}-{device}": size for device, size in WIDTHS.items()}
            if name == FOR_THE_MANUAL:
                sizes = {name: (560, 2)}
            for file, (width, across) in sizes.items():
                page.set_viewport_size({"width": width * across, "height": 200})
                page.set_content(html)
                page.add_style_tag(content=f"body {{ columns: {across}; column-gap: 0 }}")
                page.screenshot(path=folder / f"{file}.png", full_page=True)


if __name__ == "__main__":
    photograph(pages(), Path(sys.argv[1]))
    print(f"The pictures are in {sys.argv[1]}.")
