import pytest
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

from sayso_bot.store.database import connect

THREAD = "t"
ON = {"configurable": {"thread_id": THREAD}}


@pytest.fixture
async def saver(sayso_database):
    """LangGraph's own, with nothing of Sayso's in it."""
    async with await connect(sayso_database) as conn:
        yield AsyncPostgresSaver(conn)
