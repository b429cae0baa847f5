"""edits.toml: the user's own corrections to the trends and the organisations. Every run applies them."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, ValidationError

from techtrend.core.errors import SettingsError
from techtrend.core.home import Home
from techtrend.core.settings.section import Section
from techtrend.core.toml import describe_invalid, read_toml

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

EDITS_TEMPLATE = """\
# Your corrections to the trends. Refer to a trend by its id, or by its name.

# Phrases that are never shown, alone or within a longer one.
# stop_phrases = ["electronic device"]

# Trends that are kept out of the ranking.
# mute = ["t3fa9c1"]

# Trends that are one. The first of each list gives its id and name.
# merge = [["t51b07e", "tc2d940"]]

[rename]
# t51b07e = "Solid-state batteries"

# Refer to an organisation by the name that is shown, or by any of its spellings.
[organisations]
# Names that are one organisation. The first of each list is shown.
# merge = [["Acme", "Acme Robotics", "Roadrunner Labs"]]

# Spellings, legal form included, that are an organisation of their own.
# split = ["Acme Foods Ltd"]

# company, university, government, person or other.
# kinds = { "Tetra Laval" = "company" }
"""


class OrganisationEdits(Section):
    merge: tuple[Annotated[tuple[Text, ...], Field(min_length=2)], ...] = ()
    split: tuple[Text, ...] = ()
    kinds: dict[Text, Literal["company", "university", "government", "person", "other"]] = Field(default_factory=dict)


class Edits(Section):
    stop_phrases: tuple[Text, ...] = ()
    mute: tuple[Text, ...] = ()
    merge: tuple[Annotated[tuple[Text, ...], Field(min_length=2)], ...] = ()
    rename: dict[Text, Text] = Field(default_factory=dict)
    organisations: OrganisationEdits = OrganisationEdits()


def load_edits(home: Home) -> Edits:
    try:
        return Edits.model_validate(read_toml(home.edits_file))
    except ValidationError as error:
        raise SettingsError(
            f"{describe_invalid(error)} Correct it in {home.edits_file}, which takes the lists stop_phrases, mute and"
            " merge, and after them the tables [rename] and [organisations]."
        ) from None
