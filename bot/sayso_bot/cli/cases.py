"""`sayso start`, `cases`, `show`, `decide`, `retry` and `cancel`: clients of the HTTP API."""

from typing import Annotated, Any

from typer import Argument, Option

from sayso_bot.cli.options import As, AsJson, CaseId, Epoch, Key, Url, Wait

_JSON = "JSON, a file's path, or - for standard input."


def start(
    graph: Annotated[str, Argument(help="Its name in sayso.toml.")],
    input: Annotated[str | None, Argument(help=_JSON)] = None,
    id: Annotated[str | None, Option(help="With an id, a repeated start is harmless.")] = None,
    requester: Annotated[str | None, Option(help="Their e-mail address or member id.")] = None,
    approver: Annotated[
        list[str] | None, Option(help="Who is to decide, within may_name. It can be repeated.")
    ] = None,
    context: Annotated[str | None, Option(help=f"The graph's context. {_JSON}")] = None,
    subject: Annotated[
        str | None, Option(help="Whom it is about, such as customer:42, for `sayso erase`.")
    ] = None,
    thread_id: Annotated[
        str | None, Option(help="With input, run its next turn. Without, adopt it.")
    ] = None,
    wait: Wait = None,
    url: Url = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Start a case."""
    from sayso_bot.cli import client, inputs, results

    with client.connected(url, key, None, as_json) as api:
        case = api.post(
            None,
            graph=graph,
            input=inputs.json_from(input, "the input"),
            context=inputs.json_from(context, "--context"),
            id=id,
            requester=requester,
            approvers=approver or None,
            thread_id=thread_id,
            subject=subject,
        )
        results.report(api, case, wait, as_json)


def cases(
    status: Annotated[
        str | None, Option(help="running, waiting, done, failed or cancelled.")
    ] = None,
    graph: Annotated[str | None, Option(help="Only this graph's.")] = None,
    requester: Annotated[str | None, Option(help="Only this person's requests.")] = None,
    limit: Annotated[int, Option(min=1, help="At most so many.")] = 50,
    person: As = None,
    url: Url = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """List cases, newest first."""
    from sayso_bot.cli import client, terminal, views

    found: list[Any] = []
    cursor, filters = None, {"status": status, "graph": graph, "requester": requester}
    with client.connected(url, key, person, as_json) as api, terminal.progress("Fetching") as tell:
        while len(found) < limit:
            most = min(limit - len(found), 200)
            page = api.get(None, "", **filters, limit=most, cursor=cursor)
            if "mistake" in page:
                raise terminal.Failure(terminal.Exit.MISTAKE, page["mistake"], "unknown_graph")
            found, cursor = found + page["cases"], page["next"]
            tell(f"Fetched {len(found):,} cases")
            if not cursor:
                break
    if as_json:
        terminal.show_json({"cases": found, "next": cursor})
        return
    terminal.show(views.case_table(found) if found else "No cases.")
    if cursor:
        terminal.say("There are more: raise --limit, or narrow it with --status or --graph.")


def show(
    id: CaseId,
    wait: Wait = None,
    person: As = None,
    url: Url = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Show a case: what was requested, approved and executed, and its timeline."""
    from sayso_bot.cli import client, results

    with client.connected(url, key, person, as_json) as api:
        results.report(api, api.get(id), wait, as_json, whole=True)


def decide(
    id: CaseId,
    action: Annotated[str, Argument(help="approve, edit, reject or reply.")],
    version: Annotated[
        int | None, Option(help="The version that you saw. Without it, you are shown and asked.")
    ] = None,
    set: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A field, for edit or a reply's form.")
    ] = None,
    values: Annotated[str | None, Option(help=f"Several fields. {_JSON}")] = None,
    reason: Annotated[str | None, Option(help="For the record and the requester.")] = None,
    text: Annotated[str | None, Option(help="The reply.")] = None,
    wait: Wait = None,
    person: As = None,
    url: Url = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question, under the same policy as a click. It takes an approver's key."""
    from sayso_bot.cli import client, deciding, results

    with client.connected(url, key, person, as_json, deciding=True) as api:
        ballot = deciding.ballot(api, id, action, version, set or [], values)
        case = api.post(id, "/decision", **ballot, reason=reason, text=text)
        results.report(api, case, wait, as_json, answered=ballot["expected_version"])


def retry(
    id: CaseId,
    epoch: Epoch = None,
    wait: Wait = None,
    person: As = None,
    url: Url = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Run a failed case again from its last checkpoint."""
    from sayso_bot.cli import client, results

    with client.connected(url, key, person, as_json) as api:
        results.report(api, api.post(id, "/retry", expected_epoch=epoch), wait, as_json)


def cancel(
    id: CaseId,
    epoch: Epoch = None,
    person: As = None,
    url: Url = None,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """End a case without resuming its graph."""
    from sayso_bot.cli import client, results

    with client.connected(url, key, person, as_json) as api:
        results.report(api, api.post(id, "/cancel", expected_epoch=epoch), None, as_json)
