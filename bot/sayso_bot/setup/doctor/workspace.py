"""Checks of the Slack app: its tokens and its scopes."""

from collections.abc import AsyncIterator, Mapping

from sayso_bot import settings
from sayso_bot.config import GraphConfig
from sayso_bot.rules.errors import SetupError
from sayso_bot.rules.names import is_email
from sayso_bot.setup.doctor.finding import Finding
from sayso_bot.setup.doctor.people import PeopleCheck
from sayso_bot.slack.connection import check_tokens
from sayso_bot.slack.gateway import Gateway, SlackFault, Workspace

Sections = Mapping[str, GraphConfig]
_ADD_SCOPE = "Add it under OAuth & Permissions, and reinstall the app."


async def check_slack(sections: Sections) -> AsyncIterator[Finding]:
    try:
        slack = settings.slack_settings()
        gateway = Gateway(slack)
        try:
            if problem := await check_tokens(gateway, slack):
                yield Finding("fault", "socket", problem)
            mode = "Socket Mode" if slack.app_token else "HTTP; only a click can test the secret"
            yield Finding("ok", "tokens", f"Slack accepts them ({mode}).")
            yield _scopes(await gateway.workspace(), sections)
            async for finding in PeopleCheck(gateway).findings(sections):
                yield finding
        finally:
            await gateway.close()
    except SetupError as error:
        yield Finding("fault", "tokens", str(error))
    except SlackFault as fault:
        yield Finding("fault", "tokens", f"{fault}. Check the network, and SLACK_API_URL if set.")


def _scopes(workspace: Workspace, sections: Sections) -> Finding:
    if workspace.scopes is None:
        return Finding("warning", "scopes", "Slack did not list them. Compare `sayso manifest`.")
    needed = {"chat:write", "commands"}
    names = [name for section in sections.values() for name in section.names_to_look_up]
    if any(s.groups for s in sections.values()) or any(name[0] == "@" for name in names):
        needed.add("usergroups:read")
    needed |= {"users:read.email"} if any(map(is_email, names)) else set()
    needed |= {"users:read"} if workspace.enterprise else set()
    if lacking := ", ".join(sorted(needed - workspace.scopes)):
        return Finding("fault", "scopes", f"The app lacks {lacking}. {_ADD_SCOPE}")
    return Finding("ok", "scopes", "The app has those that this config needs.")
