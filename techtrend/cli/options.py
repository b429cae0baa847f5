"""The options that many commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

HomeOption = Annotated[
    Path | None, Option("--home", help="The home folder. Else TECHTREND_HOME, else ~/techtrend-data.", metavar="DIR")
]
AsOfOption = Annotated[
    str | None, Option("--as-of", help="Use only what was public on this day (YYYY-MM-DD).", metavar="DATE")
]
PresetOption = Annotated[str, Option("--preset", help="default, or paper for the published method.", metavar="NAME")]
FieldOption = Annotated[str | None, Option("--field", help="Keep to one of your fields.", metavar="NAME")]
OfflineOption = Annotated[bool, Option("--offline", help="Contact no data service.")]
DocumentsOption = Annotated[
    str | None,
    Option("--documents", help="patents or papers. Else patents, or papers if there are too few.", metavar="KIND"),
]
