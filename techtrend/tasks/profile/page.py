"""Writing a profile."""

from pathlib import Path

from techtrend.core.profile import Profile
from techtrend.report.profile import render_profile
from techtrend.tasks.brief.page import file_stem, keep_file
from techtrend.tasks.runtime.context import Context


def profile_text(context: Context, profile: Profile) -> str:
    return render_profile(profile, context.settings, html=False)


def save_profile(context: Context, profile: Profile, *, workbook: bool) -> Path:
    stem = file_stem("profile", " ".join(profile.names), profile.field or "", f"{profile.as_of}")
    if workbook:
        from techtrend.report.office.profile_workbook import profile_workbook

        return keep_file(context.home.reports, stem, profile_workbook(profile, context.settings), ".xlsx")
    return keep_file(context.home.reports, stem, render_profile(profile, context.settings, html=True).encode())
