"""The gallery, which `make pictures` draws, reads as an approver needs it to."""

import re

from tests.blockkit import gallery
from tests.support import ANA

MACHINERY = re.compile(
    r"(?i)\b(graph|node|thread|epoch|seats?|version|not reported|\w+\.py|RuntimeError)\b"
)


def test_each_kind_of_message_is_accepted_and_reads_by_itself(start_bot):
    bot = start_bot(gallery.CONFIG, groups=gallery.GROUPS)
    scenes = gallery.scenes(bot)
    assert bot.slack.violations == []
    texts = [shown.text for scene in scenes.values() for shown in scene]
    for_approvers = [text for text in texts if "Timeline" not in text]  # inspect may
    assert [text for text in for_approvers if MACHINERY.search(text)] == []

    def one(scene, beginning):
        [text] = [shown.text for shown in scenes[scene] if shown.text.startswith(beginning)]
        return text

    assert "…go to the harbour office → town hall." in one("drafts", "✅ Approved with changes")
    assert scenes["drafts"][2].blocks[1]["type"] == "input"  # the Reply box is above the draft
    assert one("refunds", "🚫 Cancelled").lower().count("cancelled") == 2  # the state, and by whom
    assert "Body:" in one("payloads", "🟡 To decide: Confirm “Harbour closed”")
    assert f"<@{ANA}>: Courier\n" in one("questions", "💬 Answered: Which carrier?")
    assert "Done: Run SQL" in one("calls", "☑️ 1 approved, 1 rejected: Run SQL, and 1 more")
    assert "Attempted" in one("failures", "⚠️ Approved, but the outcome is unknown")
    assert "Failed: Fetch orders" in one("failures", "Waiting, oldest first")
    digest = one("lists", "Escalated: 1 request waits")
    assert ("Refund order 88041" in digest, re.search("Reject|/approvals", digest)) == (True, None)
    assert "because amount is over 1,000,000" in one("lists", "Case R-1041")
