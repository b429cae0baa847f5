"""edits.toml: the user's own corrections to the trends. Every run applies them."""

from typing import Annotated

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
"""


class Edits(Section):
    stop_phrases: tuple[Text, ...] = ()
    mute: tuple[Text, ...] = ()
    merge: tuple[Annotated[tuple[Text, ...], Field(min_length=2)], ...] = ()
    rename: dict[Text, Text] = Field(default_factory=dict)


def load_edits(home: Home) -> Edits:
    try:
        return Edits.model_validate(read_toml(home.edits_file))
    except ValidationError as error:
        raise SettingsError(
            f"{describe_invalid(error)} Correct it in {home.edits_file}, which takes the lists stop_phrases, mute and"
            " merge, and after them the table [rename]."
        ) from None
