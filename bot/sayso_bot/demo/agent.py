"""An ordinary LangChain agent. Its model follows a script, and its tools touch nothing."""

from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool

import sayso

_SQL = "UPDATE accounts\nSET status = 'closed'\nWHERE customer_id = 4411;"
_MAIL = {
    "to": "customer-4411@example.com",
    "subject": "Your account is closed",
    "body": "Hello,\n\nAs you asked, we have closed your account.\n\nThe sample shop",
}


class ScriptedModel(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **kwargs: Any) -> "ScriptedModel":
        return self

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        results = [f"{m.name}: {m.text}" for m in messages if isinstance(m, ToolMessage)]
        calls = [
            {"name": "run_sql", "args": {"sql": _SQL}, "id": "call-1"},
            {"name": "send_mail", "args": _MAIL, "id": "call-2"},
        ]
        reply = AIMessage("\n".join(results)) if results else AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def run_sql(sql: str, runtime: ToolRuntime) -> str | None:
    """Run a statement on the shop's database."""
    # A model may call a tool twice, so each call's id is part of its effect's name.
    return sayso.once(f"run_sql {runtime.tool_call_id}", lambda key: f"dry run of {sql}")


@tool
def send_mail(to: str, subject: str, body: str, runtime: ToolRuntime) -> str | None:
    """Send a mail to a customer."""
    return sayso.once(f"send_mail {runtime.tool_call_id}", lambda key: f"dry run of a mail to {to}")


graph = create_agent(
    ScriptedModel(),
    [run_sql, send_mail],
    middleware=[
        HumanInTheLoopMiddleware(
            {"run_sql": {"allowed_decisions": ["approve", "edit", "reject"]}, "send_mail": True}
        )
    ],
)
