"""What `sayso.once` has recorded in the application's store."""

from typing import Any

from sayso._app.application import Application
from sayso._host import SCOPE_KEY, effect_facts, effect_prefix, namespace

_PAGE = 1000


async def present_scope(application: Application, thread_id: str) -> str:
    """Return the scope in which `once` names are recorded on this thread now."""
    store = application.graph.store
    item = store and await application.use(store, "get", namespace(thread_id), SCOPE_KEY)
    return str(item.value["scope"]) if item else ""


async def recorded(application: Application, thread_id: str, scope: str) -> list[dict[str, Any]]:
    """Return the effects of one case, oldest first."""
    store, items = application.graph.store, list[Any]()
    while store is not None:
        page = await application.use(
            store, "search", namespace(thread_id), limit=_PAGE, offset=len(items)
        )
        items += page
        if len(page) < _PAGE:
            break
    records = [item.value for item in items if item.key.startswith(effect_prefix(scope))]
    records.sort(key=lambda record: record["attempts"][0]["at"])
    return [effect_facts(record) for record in records]


async def begin_case(application: Application, thread_id: str, after: str) -> None:
    """Free the names that the thread's last case has used. `after` is its last checkpoint."""
    if await recorded(application, thread_id, await present_scope(application, thread_id)):
        store, where = application.graph.store, namespace(thread_id)
        await application.use(store, "put", where, SCOPE_KEY, {"scope": after}, index=False)
