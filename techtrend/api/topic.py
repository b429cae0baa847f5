"""Looking up any subject."""

from dataclasses import replace
from typing import Literal, Unpack

from techtrend.core.collector import rare_collections
from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.dossier import Topic
from techtrend.core.errors import InputError
from techtrend.core.scope import document_scope
from techtrend.tasks.lookup.topic import look_up
from techtrend.tasks.runtime.context import RunOptions, reading

_LONGEST_TOPIC = 200


def topic(
    text: str,
    *,
    format: Literal["html", "md", "xlsx"] | None = None,
    documents: str | None = None,
    **options: Unpack[RunOptions],
) -> Topic:
    """A subject's dossier: its stage, its course in patents, papers and news, who leads, and what to read.

    The answer holds the tables and, with a `format`, as `page` the path of the file or, for "md", its text.
    `documents` chooses whether patents or papers give the verdict. It looks through everything that is loaded;
    `field` and `preset` choose whose trends it is compared with.
    """
    if format not in (None, "html", "md", "xlsx"):
        raise InputError(f"There is no format '{format}'. Choose html, md or xlsx.")
    text = " ".join(text.split())
    if not any(map(str.isalnum, text)) or len(text) > _LONGEST_TOPIC:
        raise InputError(f'Give a topic of at most {_LONGEST_TOPIC} characters, such as "solid-state batteries".')
    kind = DOCUMENT_KINDS.get(document_scope((), False, documents=documents).document_kind or "")
    context = reading(**options)
    with rare_collections():
        found = look_up(context, text, kind)
        if format is None:
            return found
        from techtrend.tasks.brief.dossier import write_dossier

        return replace(found, page=write_dossier(context, found, format))
