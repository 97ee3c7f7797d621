"""What a graph that runs in Sayso must do without, on the installed version of LangGraph."""

from importlib.metadata import version

from sayso_bot.config import Config


def names_tool_calls() -> bool:
    """Say whether a ToolNode tells each tool which call it serves."""
    major, minor = version("langgraph-prebuilt").split(".")[:2]
    return (int(major), int(minor)) >= (1, 2)


def version_warnings(config: Config) -> list[str]:
    """Return what `sayso doctor` and the server's log say about an older LangGraph."""
    if names_tool_calls() or all(graph.place != "hosted" for graph in config.graphs.values()):
        return []
    return [
        "With langgraph-prebuilt before 1.2, sayso.once cannot tell one tool call from another. "
        "If a tool of yours uses it, a second call with the same name gets the first one's "
        "result. Cards and the record show an effect on every approved call of its batch, and "
        "list each call a second time, with the tool's result. "
        "Upgrade langgraph to 1.3.5 or later to mend this."
    ]
