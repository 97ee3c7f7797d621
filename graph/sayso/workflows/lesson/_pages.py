"""An approved draft as HTML. Every piece of the draft is escaped, and no page runs a script."""

import re
from html import escape

from sayso.workflows.lesson._draft import Draft, Item

_STYLE = """
body { font: 1.1rem/1.6 system-ui, sans-serif; color: #1d2330; background: #fff;
  max-width: 40rem; margin: 3rem auto; padding: 0 1.25rem; overflow-wrap: anywhere }
header { border-bottom: 2px solid #2b5fa8; margin-bottom: 1.5rem }
header p { color: #2b5fa8; font-size: .9rem; font-weight: 600; margin: 0 }
h1 { line-height: 1.2; margin: .25rem 0 1rem }
p { white-space: pre-wrap }
li { margin-bottom: 1.5rem; break-inside: avoid }
li p { margin: 0 0 .4rem }
summary { color: #2b5fa8; cursor: pointer }
.room { height: 3rem; border-bottom: 1px solid #9aa3b2 }
@media print { details:not([open]) { display: none } }
"""


def handout(draft: Draft) -> str:
    paragraphs = re.split(r"\n\s*\n", draft.body.strip())
    return _page(draft, "Handout", "\n".join(map(_paragraph, paragraphs)))


def quiz(draft: Draft) -> str:
    return _page(draft, "Quiz", "\n".join(["<ol>", *map(_item, draft.items), "</ol>"]))


def _item(item: Item) -> str:
    answer = f"<details><summary>Answer</summary>{_paragraph(item.answer)}</details>"
    room = '<div class="room"></div>'
    return f"<li>{_paragraph(item.question)}{answer if item.answer else room}</li>"


def _paragraph(text: str) -> str:
    return f'<p dir="auto">{escape(text)}</p>'


def _page(draft: Draft, kind: str, content: str) -> str:
    return f"""<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(draft.title)}: {kind}</title>
<style>{_STYLE}</style>
</head>
<body>
<header><p>{kind}</p><h1 dir="auto">{escape(draft.title)}</h1></header>
<main>
{content}
</main>
</body>
</html>
"""
