"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

from sayso_bot.slack.views.text import visible

BOM = "\ufeff"  # without it, Excel does not take the file for UTF-8
# Where the list separator is ";" or a tab, a cell begins after each of those, whatever the quotes.
_FORMULA = re.compile(r'(^|[;\t])(?=[ "]*[=+\-@＝＋－＠])')


def csv_line(values: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _FORMULA.sub(r"\1'", visible(text, one_line=True))
