"""Store what today's Sayso writes: `python -m tests.releases.make format-N`.

Run it once for each new stored format. The files of earlier formats are never changed.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from sayso_bot.postgres import throwaway_cluster
from sayso_bot.testing import Client
from tests.releases.sample import CONFIG
from tests.support import ANA, CHANNEL, DANA, answer


def main(name):
    stem = Path(__file__).with_name(name)
    with throwaway_cluster() as cluster:
        url = cluster.ensure_database("release")
        with Client(CONFIG, url) as bot:
            for id in "R-done", "R-waiting":
                bot.start("refund", {"order": "88213", "amount": 500_000}, id=id, requester=DANA)
            answer(bot, bot.card("R-done"), "Edit", {"amount": "50000"})
            bot.start("mail", {"to": "sample@example.com"}, id="M-one-vote")
            bot.click(bot.card("M-one-vote"), "Approve", user=ANA)
            cards = [[m.ts, m.fallback, m.blocks] for m in bot.slack.messages(CHANNEL)]
        options = "--inserts", "--no-owner", "--no-privileges", "--no-comments"
        dump = subprocess.check_output([cluster.bin_dir / "pg_dump", *options, url], text=True)
    # Without comments and psql's own commands, so that any client and version can load it.
    dump = re.sub(r"^(--.*|\\.*|SET transaction_timeout.*|)\n", "", dump, flags=re.MULTILINE)
    with stem.with_suffix(".sql").open("x") as sql, stem.with_suffix(".jsonl").open("x") as posted:
        sql.write(dump)
        posted.writelines(json.dumps(card) + "\n" for card in cards)


if __name__ == "__main__":
    main(sys.argv[1])
