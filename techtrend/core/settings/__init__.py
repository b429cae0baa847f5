"""Typed settings: the defaults, then techtrend.toml, then TECHTREND_* variables, then the preset, then options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as UnreadableVariable

from techtrend.core.errors import InputError, SettingsError
from techtrend.core.home import Home
from techtrend.core.settings.brief import BriefSettings
from techtrend.core.settings.demand import DemandSettings
from techtrend.core.settings.fields import FieldSettings, check_field_name
from techtrend.core.settings.news import NewsSettings
from techtrend.core.settings.next_day import NextDaySettings
from techtrend.core.settings.patents import PatentSettings
from techtrend.core.settings.prices import PriceSettings
from techtrend.core.settings.schedules import ScheduleSettings
from techtrend.core.settings.section import Section
from techtrend.core.settings.sentiment import SentimentSettings
from techtrend.core.settings.sources import SourceSettings
from techtrend.core.settings.watchlist import WatchlistEntry
from techtrend.core.toml import describe_invalid, read_toml

PRESETS = ("default", "paper")

# A field's name is part of its brief's file name, and must not be taken for one of the built-in scopes.
FieldName = Annotated[str, AfterValidator(check_field_name)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TECHTREND_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
    )

    seed: int = Field(0, ge=0, lt=2**31)
    """The same rows, settings and seed give the same results."""
    offline: bool = False
    """Contact no data service. Pretrained models are still downloaded once."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A sentence-transformers model: its Hugging Face name, or a folder."""
    encoder_device: str = "cpu"
    """Where texts are embedded: cpu, cuda or mps."""
    tagger: Path | None = None
    """A folder that holds a spaCy model. By default en_core_web_sm is fetched once."""
    dask_scheduler: str | None = None
    """The address of a Dask scheduler, such as tcp://127.0.0.1:8786, to run the heavy work on its workers."""
    synthetic: bool = False
    """Label every result as coming from made-up data. `demo` sets it."""
    news: NewsSettings = NewsSettings()
    prices: PriceSettings = PriceSettings()
    patents: PatentSettings = PatentSettings()
    sentiment: SentimentSettings = SentimentSettings()
    next_day: NextDaySettings = NextDaySettings()
    demand: DemandSettings = DemandSettings()
    sources: SourceSettings = SourceSettings()
    schedules: ScheduleSettings = ScheduleSettings()
    brief: BriefSettings = BriefSettings()
    watchlist: tuple[WatchlistEntry, ...] = ()
    fields: dict[FieldName, FieldSettings] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    def changed(self, changes: Mapping[str, Any]) -> Settings:
        """A checked copy, as in `changed({"prices": {"trials": 5}})`. None, an option not given, changes nothing."""
        update = {}
        for key, value in changes.items():
            current = getattr(self, key)
            if isinstance(current, Section):
                given = {name: option for name, option in value.items() if option is not None}
                try:
                    update[key] = current.model_validate(current.model_dump(exclude_unset=True) | given)
                except ValidationError as error:
                    raise InputError(describe_invalid(error)) from None
            elif value is not None:
                update[key] = value
        return self.model_copy(update=update)

    def under(self, preset: str) -> Settings:
        if preset not in PRESETS:
            raise InputError(f"There is no preset '{preset}'. Choose {' or '.join(PRESETS)}.")
        if preset == "default":
            return self
        sections = {key: value.PAPER for key, value in self if isinstance(value, Section)}
        return self.changed({"encoder": "sentence-transformers/all-mpnet-base-v2", **sections})


def load_settings(home: Home) -> Settings:
    keys = read_toml(home.settings_file)
    # pydantic-settings would take such a key as an instruction to itself.
    if private := [key for key in keys if key.startswith("_")]:
        raise SettingsError(f"Unknown key '{private[0]}'. Correct it in {home.settings_file}.")
    try:
        return Settings(**keys)
    except ValidationError as error:
        where = f"{home.settings_file} or the TECHTREND_* variables"
        raise SettingsError(f"{describe_invalid(error)} Correct it in {where}.") from None
    except UnreadableVariable as error:
        raise SettingsError(f"A TECHTREND_* variable is not valid JSON: {error}.") from None
