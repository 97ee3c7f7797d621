import contextlib

import pytest
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from sayso_bot.engines.hosted.tables import FencedSaver
from sayso_bot.store.database import Address
from sayso_bot.store.fence import Fence, GraphTables

THREAD = "t"
ON = {"configurable": {"thread_id": THREAD}}


@pytest.fixture
def tables(sayso_database):
    address = Address(sayso_database, behind_pooler=False)
    with contextlib.closing(GraphTables(address, "public")) as tables:
        yield tables


@pytest.fixture
def saver(tables):
    """LangGraph's own saver on Sayso's connections, with no lease and no guard."""
    return FencedSaver(Fence(tables, None), JsonPlusSerializer())
