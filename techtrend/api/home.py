"""Setting up a home folder."""

from dataclasses import dataclass
from pathlib import Path

import tomlkit

from techtrend.core.edits import EDITS_TEMPLATE
from techtrend.core.errors import InputError
from techtrend.core.home import KINDS, Home
from techtrend.core.settings import load_settings
from techtrend.core.settings.fields import SHORTEST_ABOUT, check_field_name
from techtrend.core.settings.file import editing_settings


@dataclass(frozen=True)
class Setup:
    settings_file: Path
    patent_inbox: Path
    search_link: str | None
    """For a field: the Lens search whose export, dropped into `patent_inbox`, adds its patents."""
    bigquery_file: Path | None = None
    """For a field: the same search as a query for Google's BigQuery. Each `init` writes it anew."""


def init(*, field: str | None = None, about: str | None = None, home: str | Path | None = None) -> Setup:
    """Write a commented techtrend.toml and edits.toml, unless they exist, and the inbox folders.

    `field` adds a field of that name, described by the sentence `about` or else by the name itself.
    """
    if about and not field:
        raise InputError("--about describes a field. Name it with --field.")
    try:
        field = field and check_field_name(field)
    except ValueError as error:
        raise InputError(f"'{field}' cannot be a field's name: {error}.") from None
    folder = Home.locate(home)
    folder.create()
    with editing_settings(folder) as document:
        if field:
            entry = document.setdefault("fields", tomlkit.table(is_super_table=True)).setdefault(field, {})
            entry["about"] = about or entry.get("about") or field.replace("-", " ").replace("_", " ")
            if len(entry["about"]) < SHORTEST_ABOUT:
                raise InputError(f"'{entry['about']}' is too short to match by meaning. Give a sentence with --about.")
    if not folder.edits_file.exists():
        folder.edits_file.write_text(EDITS_TEMPLATE, encoding="utf-8")
    for kind in KINDS:
        folder.inbox(kind).mkdir(parents=True, exist_ok=True)
    if not field:
        return Setup(folder.settings_file, folder.inbox("patents"), None)
    from techtrend.tasks.documents.patent_routes import bigquery_for, lens_link_for

    described = load_settings(folder).fields[field]
    query_file = folder.root / f"bigquery-{field}.sql"
    query_file.write_text(bigquery_for(described), encoding="utf-8")
    return Setup(folder.settings_file, folder.inbox("patents"), lens_link_for(described), query_file)
