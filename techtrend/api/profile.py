"""Company profiles."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, Unpack

from techtrend.core.companies import known_companies
from techtrend.core.errors import InputError
from techtrend.core.profile import Profile
from techtrend.tasks.profile.build import build_profile
from techtrend.tasks.profile.names import organisations_meant
from techtrend.tasks.profile.page import profile_text, save_profile
from techtrend.tasks.runtime.context import RunOptions, reading

_MOST_COMPANIES, _LONGEST_NAME = 8, 300


def profile(
    *companies: str | Sequence[str],
    format: Literal["html", "md", "xlsx"] = "html",
    ours: bool = False,
    **options: Unpack[RunOptions],
) -> Profile:
    """One company's core and direction, or several companies side by side, from the loaded patents.

    The answer holds the tables, and as `page` the path of the page or workbook or, for "md", the text. `ours` adds
    your own company. No run is recorded, so the briefs stay as they are.
    """
    if format not in ("html", "md", "xlsx"):
        raise InputError(f"There is no format '{format}'. Choose html, md or xlsx.")
    names = [" ".join(name.split()) for own in companies for name in ([own] if isinstance(own, str) else own)]
    if not (names or ours) or not all(0 < len(name) <= _LONGEST_NAME for name in names):
        raise InputError(f"Name a company in at most {_LONGEST_NAME} characters, as in `techtrend profile Nvidia`.")
    context = reading(**options)
    own = [company.name for company in known_companies(context.settings) if company.ours and ours]
    if ours and not own:
        raise InputError("No company is marked as yours. Mark it with `techtrend companies add NAME --ours`.")
    if len({*own, *names}) > _MOST_COMPANIES:
        raise InputError(
            f"One page holds at most {_MOST_COMPANIES} companies. For more, use `techtrend trends --company`."
        )
    found = build_profile(context, organisations_meant(context, [*own, *names]))
    if format == "md":
        return replace(found, page=profile_text(context, found))
    return replace(found, page=save_profile(context, found, workbook=format == "xlsx"))
