"""The [patents] section."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from techtrend.core.settings.section import Section


class PatentSettings(Section):
    """How patent families become ranked trends."""

    phrase_rule: Literal["technical", "published"] = "technical"
    """technical: noun phrases without claim language, acronyms merged. published: every run of nouns and adjectives."""
    phrases: int = Field(10, ge=1, le=50)
    """Key phrases kept for each family."""
    diversity: float = Field(0.1, ge=0, lt=1)
    """From 0 to 1: how much a family's key phrases should differ from one another."""
    clustering: Literal["families", "phrases"] = "families"
    """families: patents together with their phrases. phrases: phrases alone, by a silhouette sweep of K-means."""
    most_trends: int = Field(100, ge=1, le=250)
    """An upper limit on a fresh clustering of families. Lower it for broader trends."""
    fully_embedded: int = Field(12_000, ge=100)
    """Of more documents than this, only so many go through the encoder, and the rest get static vectors."""
    rank_by: Literal["growth", "size"] = "growth"
    """The expected growth of a trend's share, or its number of families."""
    by_owner: bool = False
    """Credit a family to its present owners and not to its applicants."""
    priority_years: int | None = Field(None, ge=1, le=100)
    """Use only families whose earliest priority date is within this many years."""

    PAPER: ClassVar[dict[str, Any]] = {
        "phrase_rule": "published",
        "phrases": 3,
        "diversity": 0.3,
        "clustering": "phrases",
        "rank_by": "size",
        "by_owner": True,
        "priority_years": 2,
    }
