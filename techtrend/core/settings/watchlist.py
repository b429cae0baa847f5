"""The [[watchlist]] entries."""

from techtrend.core.settings.section import Section


class WatchlistEntry(Section):
    """A company that is always followed. It adds to the shipped list, or overrides the entry of the same name."""

    name: str
    """The name shown in results."""
    ticker: str | None = None
    """Its Yahoo symbol. Leave it out for a private company."""
    aliases: tuple[str, ...] = ()
    """Other names, products and subsidiaries to look for in headlines."""
    applicants: tuple[str, ...] = ()
    """Names under which it files patents, if they differ from its own."""
    ours: bool = False
    """True for your own company: the brief then shows where rivals file and you do not."""
