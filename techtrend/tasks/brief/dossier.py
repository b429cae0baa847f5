"""Writing a dossier."""

from pathlib import Path

from techtrend.core.dossier import Topic
from techtrend.report.dossier import render_dossier
from techtrend.tasks.brief.page import _file_stem, _keep
from techtrend.tasks.runtime.context import Context


def write_dossier(context: Context, topic: Topic, format: str) -> Path | str:
    """The path of the file or, for Markdown, its text."""
    page = render_dossier(topic, context.run, context.settings, html=format == "html")
    if format == "md":
        return page
    return _keep(context.home.reports, _file_stem("dossier", topic.text, f"{topic.as_of}"), page.encode())
