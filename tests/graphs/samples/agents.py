"""LangChain agents, with a model that follows a script."""

from typing import Annotated

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from pydantic import Field

from tests.graphs.samples import confirm, do

HELLO = {"messages": [{"role": "user", "content": "Settle the order."}]}
PAY = "pay", {"amount": 5, "urgent": False}
MAIL = "mail", {"to": "customer@example.com"}
LOOK_UP = "look_up", {}


class Scripted(BaseChatModel):
    """Makes each turn's tool calls, then repeats what the tools told it."""

    turns: list[list[tuple[str, dict]]]

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        turn = sum(isinstance(message, AIMessage) for message in messages)
        calls = [
            {"name": name, "args": args, "id": f"call-{turn}-{place}"}
            for place, (name, args) in enumerate(self.turns[turn] if turn < len(self.turns) else [])
        ]
        told = "\n".join(f"{m.name}: {m.text}" for m in messages if isinstance(m, ToolMessage))
        reply = AIMessage("" if calls else told, tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def pay(amount: Annotated[int, Field(gt=0)], urgent: bool):
    """Pay the customer."""
    return do(f"paid {amount!r}{' urgently' if urgent else ''}")


@tool
def mail(to: str):
    """Write to the customer."""
    return do(f"mailed {to}")


@tool
def look_up():
    """Read the order. This needs no approval."""
    return do("looked up")


def agent(mode, *turns, pay_allows=True):
    gated = {"pay": pay_allows, "mail": {"allowed_decisions": ["approve", "reject"]}}
    middleware = HumanInTheLoopMiddleware(gated, interrupt_mode=mode)
    return create_agent(Scripted(turns=turns), [pay, mail, look_up], middleware=[middleware])


def with_asking_tools():
    """No middleware: the tool calls `interrupt()` itself, and is called twice in one turn."""

    def settle(name: str):
        """Ask, then act."""
        return do(confirm(name))

    calls = [("settle", {"name": name}) for name in "ab"]
    return create_agent(Scripted(turns=[calls]), [settle])


def supervisor(inner, *, asynchronous=False):
    """An agent whose only tool is another agent."""

    def delegate():
        return inner.invoke(HELLO)["messages"][-1].text

    async def adelegate():
        return (await inner.ainvoke(HELLO))["messages"][-1].text

    call = tool("delegate", description="Hand over.")(adelegate if asynchronous else delegate)
    return create_agent(Scripted(turns=[[("delegate", {})]]), [call])
