"""Writing a dossier."""

from pathlib import Path

from techtrend.core.dossier import Topic
from techtrend.report.dossier import render_dossier
from techtrend.tasks.brief.page import file_stem, keep_file
from techtrend.tasks.runtime.context import Context


def write_dossier(context: Context, topic: Topic, format: str) -> Path | str:
    """The path of the file or, for Markdown, its text."""
    run, settings = context.run, context.settings
    if format == "md":
        return render_dossier(topic, run, settings, html=False)
    if format == "xlsx":
        from techtrend.report.office.dossier_workbook import dossier_workbook

        content = dossier_workbook(topic, run, settings)
    else:
        content = render_dossier(topic, run, settings, html=True).encode()
    return keep_file(context.home.reports, file_stem("dossier", topic.text, f"{topic.as_of}"), content, f".{format}")
