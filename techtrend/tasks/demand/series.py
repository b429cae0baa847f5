"""From the warehouse's posts and counts to panels, labelling the untagged posts on the way."""

from datetime import date

import pandas as pd

from techtrend.analysis.posts.count_sets import count_panels
from techtrend.analysis.posts.data_sets import ranked
from techtrend.analysis.posts.panel import Panel
from techtrend.analysis.posts.post_sets import post_panels
from techtrend.core.errors import InputError
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.posts import NONE_OF_THESE, POST_LABELS
from techtrend.storage import posts
from techtrend.storage.models import ModelStore
from techtrend.tasks.runtime.context import Context


def read_panels(context: Context, as_of: date, step: Step, data_set: str | None = None) -> list[Panel]:
    """The data sets as they stood on `as_of`, best first, or only the one named. The labels go into `step`."""
    settings, warehouse = context.settings.demand, context.warehouse
    labels = _label_untagged(context, as_of, step)
    step.frames[POST_LABELS] = labels.drop(columns="piece")
    labelled = labels.explode("technologies").dropna(subset=["created_at", "technologies"])
    labelled = labelled.assign(date=labelled["created_at"], technology=labelled["technologies"], posts=1)
    tagged = posts.count_tags(warehouse, as_of, settings.period, settings.tags)
    counts = pd.concat([tagged, labelled[tagged.columns]]) if len(labelled) else tagged
    panels = ranked(
        [
            *count_panels(posts.read_counts(warehouse, as_of), settings.period),
            *post_panels(posts.read_pieces(warehouse, as_of), counts, settings.period, as_of),
        ]
    )
    if data_set is not None and data_set not in (names := [panel.name for panel in panels]):
        raise InputError(f"There is no data set '{data_set}'. Choose one of: {', '.join(names) or 'none yet'}.")
    return [panel for panel in panels if data_set in (None, panel.name)]


def _label_untagged(context: Context, as_of: date, step: Step) -> pd.DataFrame:
    untagged = posts.read_untagged(context.warehouse, as_of)
    nothing = untagged.iloc[:0].reindex(columns=[*POST_LABELS.column_names, "piece"])
    if untagged.empty:
        return nothing
    # scikit-learn and the encoder are needed for untagged posts only.
    from techtrend.analysis.posts.classifier import MOST_EXAMPLES, TitleClassifier, learnable

    settings = context.settings
    tagged = posts.read_tagged_titles(context.warehouse, as_of, MOST_EXAMPLES)
    technologies = learnable(tagged["tags"], settings.demand.technologies, settings.demand.tags)
    if len(technologies) < 2:
        message = (
            f"{len(untagged):,} posts have no tags, and there are too few tagged titles to learn from. They count"
            " towards the total only. Load a table of titles with their tags; it needs no dates."
        )
        step.notices.append(Notice("warning", None, message))
        return nothing
    store = ModelStore(context.home, context.run, "post labels", [settings.encoder, settings.seed, technologies])
    # The inputs alone decide the model, so the key has no date of its own.
    checkpoints = store.checkpoints(date.max, tagged["title"], tagged["tags"].map(";".join))
    classifier = TitleClassifier(tagged, technologies, context.encoder, settings.seed, checkpoints)
    labels = untagged.join(classifier.label(untagged["title"].tolist()))
    message = (
        f"{len(labels):,} untagged posts were labelled by a classifier that learned {len(technologies)} technologies"
        f" from {len(tagged):,} titles; {(labels['technology'] == NONE_OF_THESE).sum():,} are about {NONE_OF_THESE}."
        " See `post_labels`."
    )
    step.notices.append(Notice("info", None, message))
    return labels
