"""The Sayso service. Its public Python surface is `sayso_bot.testing`."""
