from tests.cli.running import sayso  # noqa: F401
from tests.graphs.conftest import bot, database, empty_ledger, run  # noqa: F401
