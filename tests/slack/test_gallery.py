"""The gallery, which `make pictures` draws, reads as an approver needs it to."""

import re

from tests.blockkit import gallery

MACHINERY = re.compile(r"(?i)\b(graph|node|thread|epoch|seats?|version|not reported)\b")


def test_no_kind_of_message_is_refused_or_speaks_of_machinery(start_bot):
    bot = start_bot(gallery.CONFIG, groups=gallery.GROUPS)
    scenes = gallery.scenes(bot)
    assert bot.slack.violations == []
    texts = [shown.text for scene in scenes.values() for shown in scene]
    for_approvers = [text for text in texts if "Timeline" not in text]  # inspect may
    assert [text for text in for_approvers if MACHINERY.search(text)] == []
