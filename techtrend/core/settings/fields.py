"""The [fields.NAME] sections."""

from pydantic import Field

from techtrend.core.settings.section import Section


class FieldSettings(Section):
    """A subject of your own, with its own companies, trends and brief."""

    about: str = Field(min_length=3)
    """A sentence that describes it. Patents and headlines are matched to it by meaning."""
    keywords: tuple[str, ...] = ()
    """Any text that holds one of these is inside."""
    exclude: tuple[str, ...] = ()
    """Any text that holds one of these is outside."""
    cpc: tuple[str, ...] = ()
    """Any patent in one of these CPC classes, such as H01M or H02J7, is inside."""
    companies: tuple[str, ...] = ()
    """Companies that are always followed in this field."""
    feeds: tuple[str, ...] = ()
    """RSS or Atom feeds, all of whose stories are inside."""
