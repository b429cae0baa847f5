"""Telling an optional Apprise URL of failures and of new trends."""

import logging
from typing import TYPE_CHECKING

from techtrend.core.home import Home
from techtrend.core.progress import log
from techtrend.core.text import printable
from techtrend.tasks.brief.summary import trend_changes
from techtrend.tasks.runtime.context import Context

if TYPE_CHECKING:
    from apprise import Apprise

ALERT_URL = "TECHTREND_APPRISE_URL"


def alert_channel(home: Home) -> "Apprise | None":
    """None if no URL is set, and empty if Apprise does not understand it."""
    if not (url := home.secret(ALERT_URL)):
        return None
    from apprise import Apprise

    # The URL is a secret, and Apprise's own messages quote parts of it.
    logging.getLogger("apprise").propagate = False
    return Apprise(url)


def alert(home: Home, title: str, body: str, kind: str = "failure") -> None:
    channel = alert_channel(home)
    # Declared as text, so that Apprise escapes it for a service that takes HTML or Markdown.
    if channel is not None and not channel.notify(printable(body), printable(title), kind, body_format="text"):
        log.warning("The alert '%s' could not be sent. Check %s.", title, ALERT_URL)


def alert_new_trends(context: Context) -> None:
    new = trend_changes(context).query("change == 'new'")["name"]
    if context.run.scope.is_standing and not new.empty:
        marks = (f" in {context.field}" if context.field else "") + (" (synthetic data)" * context.settings.synthetic)
        alert(context.home, f"techtrend: new trends{marks}", "\n".join(new), "info")
