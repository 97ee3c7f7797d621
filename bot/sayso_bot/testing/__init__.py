"""Test a graph through the real bot, with the sandbox in place of Slack.

In conftest.py: `pytest_plugins = ["sayso_bot.testing"]`. Then, in a test:

    def test_refund(start_bot):
        bot = start_bot("sayso.toml")
        case = bot.start("refund", {"order": "1", "amount": 500_000})
        bot.click(bot.card(case["id"]), "Approve", user="U0ANA")
        assert bot.case(case["id"])["status"] == "done"
"""

from sayso_bot.testing.client import Client
from sayso_bot.testing.fixtures import sayso_cluster, sayso_database, start_bot

__all__ = ["Client", "sayso_cluster", "sayso_database", "start_bot"]
