"""Writing a profile."""

from pathlib import Path

from techtrend.core.profile import Profile
from techtrend.report.profile import render_profile
from techtrend.tasks.brief.page import _file_stem, _keep
from techtrend.tasks.runtime.context import Context


def profile_text(context: Context, profile: Profile) -> str:
    return render_profile(profile, context.settings, html=False)


def save_profile(context: Context, profile: Profile) -> Path:
    stem = _file_stem("profile", " ".join(profile.names), profile.field or "", f"{profile.as_of}")
    return _keep(context.home.reports, stem, render_profile(profile, context.settings, html=True).encode())
