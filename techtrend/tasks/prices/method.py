"""What a price method is: the part of the outlook step that differs between the pooled and the published one."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from techtrend.analysis.prices.history import History
from techtrend.core.fingerprint import code_fingerprint
from techtrend.core.step import Step
from techtrend.core.tables import Table
from techtrend.storage.models import ModelStore
from techtrend.tasks.runtime.context import Context

CUT_SHORT = (
    "The time limit ended tuning early, so this result may not repeat exactly. Run it again to resume,"
    " or raise prices.tuning_seconds."
)

Calls = dict[str, dict[str, Any]]
"""By ticker, the columns of `price_calls` that a method decides."""


class PriceMethod(ABC):
    fewest_days: ClassVar[int]
    """The trading days that a share needs to be forecast."""
    tables: ClassVar[tuple[Table, ...]]
    """Those that it replaces, even where it has no rows for them."""

    def __init__(self, context: Context) -> None:
        self.context, self.settings = context, context.settings.prices

    @abstractmethod
    def check_models(self) -> None:
        """Refuse a choice of models that this method cannot follow."""

    @abstractmethod
    def forecast(self, step: Step, wanted: list[History], loaded: list[History], *, retune: bool) -> Calls:
        """Put the forecasts of `wanted` in `step`. It may learn from all that are `loaded`.

        Without `retune` it may use a recent model that was trained on fewer days.
        """

    def model_store(self, name: str, setting_names: set[str], *more: str) -> ModelStore:
        """Holds the models that this code made under these settings and this seed."""
        code = code_fingerprint("analysis/prices", "analysis/learning")
        key = [code, self.context.settings.seed, self.settings.model_dump(include=setting_names), *more]
        return ModelStore(self.context.home, self.context.run, name, key)
