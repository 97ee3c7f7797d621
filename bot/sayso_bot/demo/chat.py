"""A conversation with two approvals, in an application that runs its own graph.

The application shares the demo's process, but reaches Sayso only over HTTP, as yours would. Its
customer follows a script, and writes again as soon as the first request has been decided.
"""

import asyncio
import contextlib
import operator
from collections.abc import AsyncIterator
from decimal import Decimal
from typing import Annotated, Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore

import sayso

_CHAT: Any = {"configurable": {"thread_id": "chat-58"}}
_SCRIPT = [
    ("The lamp came with a cracked shade. Can I have my money back?", "Table lamp", "48.00"),
    ("One more thing: I paid for express delivery, and it took a week.", "Delivery", "12.50"),
]


class Chat(TypedDict):
    said: Annotated[list[str], operator.add]
    item: str
    amount: Decimal


def support(state: Chat) -> dict[str, list[str]]:
    said = "\n".join(state["said"])
    fields = {"amount": state["amount"], "currency": "USD", "conversation": said}
    decision = sayso.ask(f"Refund: {state['item']}", fields, editable=["amount"])
    if not decision:
        return {"said": ["Agent: I am sorry, we cannot refund that."]}
    amount = decision.values["amount"]
    sayso.once("refund", lambda key: f"dry run of ${amount}")
    return {"said": [f"Agent: We have refunded ${amount}."]}


@contextlib.asynccontextmanager
async def conversation(url: str, api_key: str) -> AsyncIterator[None]:
    """Enter once the first request waits. The conversation goes on until the block ends."""
    builder = StateGraph(Chat).add_node(support).add_edge(START, "support")
    graph = builder.compile(InMemorySaver(), store=InMemoryStore())
    replied = asyncio.Event()

    async def on_result(resumed: sayso.Resumed) -> None:
        if not (resumed.waiting or resumed.error):
            replied.set()

    async def write(text: str, item: str, amount: str) -> None:
        async with approvals.turn(_CHAT, requester="U0DANA"):
            turn = Chat(said=[f"Customer: {text}"], item=item, amount=Decimal(amount))
            await graph.ainvoke(turn, _CHAT)

    async def write_again() -> None:
        await replied.wait()
        await write(*_SCRIPT[1])

    approvals = sayso.connect("chat", graph, url=url, api_key=api_key, on_result=on_result)
    with contextlib.closing(approvals):
        await write(*_SCRIPT[0])
        tasks = [asyncio.create_task(work) for work in (approvals.listen(), write_again())]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
