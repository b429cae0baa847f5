"""The [[watchlist]] entries."""

from typing import Annotated

from pydantic import StringConstraints

from techtrend.core.settings.section import Section

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class WatchlistEntry(Section):
    """A company to follow. It adds to the shipped list, or overrides the keys it gives in the entry of that name."""

    name: Name
    """The name shown in results."""
    ticker: str | None = None
    """Its Yahoo symbol. Leave it out for a private company; "" removes a shipped one."""
    aliases: tuple[Name, ...] = ()
    """Other names, products and subsidiaries to look for in headlines."""
    unless: tuple[Name, ...] = ()
    """Phrases in which one of its names means something else, such as "apple pie"."""
    applicants: tuple[Name, ...] = ()
    """Names under which it files patents, if they differ from its own."""
    ours: bool = False
    """True for your own company: the brief then shows where rivals file and you do not."""
    always: bool = True
    """False makes it only known by name: it is then selected when it bursts, like a shipped company."""
    ignore: bool = False
    """True drops a shipped company, or keeps a name off the review list."""
