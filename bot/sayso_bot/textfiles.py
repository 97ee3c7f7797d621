"""Reading the files that people write."""

from pathlib import Path

from sayso_bot.rules.errors import SetupError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"{path}: cannot be read: {error.strerror}.") from None
