"""From the warehouse's posts and counts to data sets, labelling the untagged posts on the way."""

from datetime import date

import pandas as pd

from techtrend.analysis.posts.count_sets import count_data_sets
from techtrend.analysis.posts.data_set import DataSet
from techtrend.analysis.posts.post_sets import post_data_sets
from techtrend.analysis.posts.selection import ranked
from techtrend.core.errors import InputError
from techtrend.core.fingerprint import code_fingerprint
from techtrend.core.notice import Notice
from techtrend.core.step import Step
from techtrend.core.tables.posts import NONE_OF_THESE, POST_LABELS
from techtrend.storage import posts
from techtrend.storage.models import ModelStore
from techtrend.tasks.runtime.context import Context


def read_data_sets(context: Context, step: Step, only: str | None = None) -> list[DataSet]:
    """The data sets as they stood on the run's date, best first, or only the one named. The labels go into `step`."""
    settings, warehouse, as_of = context.settings.demand, context.warehouse, context.run.as_of
    labels = _label_untagged(context, step)
    step.frames[POST_LABELS] = labels.drop(columns="piece")
    labelled = labels.explode("technologies").dropna(subset=["created_at", "technologies"])
    labelled = labelled.assign(date=labelled["created_at"], technology=labelled["technologies"], posts=1)
    tagged = posts.count_tags(warehouse, as_of, settings.period, settings.tags)
    counts = pd.concat([tagged, labelled[tagged.columns]]) if len(labelled) else tagged
    data_sets = ranked(
        [
            *count_data_sets(posts.read_counts(warehouse, as_of), settings.period),
            *post_data_sets(posts.read_pieces(warehouse, as_of), counts, settings.period, as_of),
        ]
    )
    if only is not None and only not in (names := [data_set.name for data_set in data_sets]):
        raise InputError(f"There is no data set '{only}'. Choose one of: {', '.join(names) or 'none yet'}.")
    return [data_set for data_set in data_sets if only in (None, data_set.name)]


def _label_untagged(context: Context, step: Step) -> pd.DataFrame:
    as_of = context.run.as_of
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
    code = code_fingerprint("analysis/posts", "analysis/learning")
    store = ModelStore(context.home, context.run, "post labels", [code, settings.encoder, settings.seed, technologies])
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
