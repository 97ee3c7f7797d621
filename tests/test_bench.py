"""The benchmark still runs each side. Its figures are not judged here."""

import pytest

from bench.sides import side


@pytest.mark.faults
@pytest.mark.parametrize("name", ["direct", "skeleton", "sayso"])
async def test_a_simple_case_takes_one_post_and_at_most_two_updates(name, sayso_cluster):
    async with side(name, sayso_cluster) as bot:
        timings = await bot.under_load(5)
    assert len(timings.effects) == bot.slack.calls["chat.postMessage"] == 5
    assert 5 <= bot.slack.calls["chat.update"] <= 10
