"""Telling an optional Apprise URL of failures and of new findings."""

import logging
from typing import TYPE_CHECKING

from techtrend.core.errors import TechtrendError
from techtrend.core.home import Home
from techtrend.core.tables.findings import FINDINGS
from techtrend.core.tables.trends import TREND_WINDOWS
from techtrend.core.text import printable
from techtrend.tasks.brief.summary import written_now
from techtrend.tasks.runtime.context import Context

if TYPE_CHECKING:
    from apprise import Apprise

ALERT_URL = "TECHTREND_APPRISE_URL"


class AlertError(TechtrendError):
    """An alert was not sent."""


def alert_channel(home: Home) -> Apprise | None:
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
        raise AlertError(f"The alert '{printable(title)}' could not be sent. Check {ALERT_URL}.")


def alert_failure(home: Home, title: str, message: str) -> str:
    """Returns the message, and with it why the alert was not sent, if it was not."""
    try:
        alert(home, title, message)
    except AlertError as error:
        return f"{message}\n{error}"
    return message


def alert_new_findings(context: Context) -> None:
    """Those that this very run found new or newly clear, so each is told once. Only standing results are watched."""
    run, new = context.run, written_now(context, FINDINGS).dropna(subset="novelty").sort_values("rank")
    # A possible finding comes and goes by chance as documents arrive. It is told once it is clear.
    new = new[new["confidence"] == "clear"]
    if new.empty or not (run.live and run.scope.is_standing and run.preset == "default"):
        return
    lines = [f"{novelty.capitalize()}: {sentence}" for novelty, sentence in new[["novelty", "sentence"]].to_numpy()]
    if _choices_changed(context):
        lines.append("The settings or edits have changed too, so these may come from that and not from the data.")
    marks = (f" in {context.field}" if context.field else "") + (" (synthetic data)" * context.settings.synthetic)
    alert(context.home, f"techtrend: new findings{marks}", "\n".join(lines), "info")


def _choices_changed(context: Context) -> bool:
    now, before = (
        context.results(TREND_WINDOWS, earlier=earlier)[["method", "choices"]].head(1).to_numpy().tolist()
        for earlier in (False, True)
    )
    return bool(before) and now != before
