"""The [prices] section."""

from typing import Any, ClassVar, Literal, get_args

from pydantic import Field

from techtrend.core.settings.section import Section

PublishedModel = Literal[
    "elastic-net", "knn", "svr", "xgboost", "gradient-boosting", "feed-forward", "cnn", "lstm", "cnn-lstm"
]


class PriceSettings(Section):
    """The price outlook."""

    PAPER: ClassVar[dict[str, Any]] = {"method": "paper"}

    method: Literal["pooled", "paper"] = "pooled"
    """pooled: one LSTM on all shares' returns. paper: nine models on each share's prices; "down" drops the company."""
    trials: int = Field(10, ge=1, le=1000)
    """Tuning trials for each model."""
    tuning_seconds: float = Field(3600, gt=0)
    """No tuning goes on after this long, once each model has one result. The next run on the same prices resumes it."""
    reuse_days: int = Field(92, ge=0)
    """A nightly run reuses a saved network that is at most this many days old."""
    usual_drift: float = Field(0.08, ge=-1, le=1)
    """The yearly log return that the baseline expects of a share before it has seen any prices."""
    models: tuple[PublishedModel, ...] = get_args(PublishedModel)
    """Published method: the models to compare. An empty list means all nine."""
    epochs: int = Field(20, ge=1, le=1000)
    """Published method: the most passes over the data that a network makes."""
    path_days: int = Field(250, ge=50, le=250)
    """Published method: how many trading days ahead it looks. Its authors also report 50."""

    @property
    def gates(self) -> bool:
        """Whether a call of "down" removes the company from the trends. Only the published method's calls do."""
        return self.method == "paper"
