"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ConfigPath = Annotated[Path, Option("--config", help="The .env beside it is read too.")]
DEFAULT_CONFIG = Path("sayso.toml")

CaseId = Annotated[str, Argument(metavar="ID", help="The case.")]
Url = Annotated[
    str | None, Option(help="The server. By default SAYSO_URL, or http://127.0.0.1:8000.")
]
Key = Annotated[str | None, Option(help="An API key, in place of those in the environment.")]
As = Annotated[
    str | None, Option("--as", metavar="U123", help="Use this person's SAYSO_APPROVER_KEYS entry.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Wait = Annotated[
    float | None,
    Option(min=0, metavar="SECONDS", help="Wait so long for the end. Exit 0 only if it is done."),
]
Epoch = Annotated[int | None, Option(help="Refuse if the case is in another epoch.")]
