"""A technology's stage, and the verdict in three sentences. docs/dossier.md states the rule."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from techtrend.analysis.findings.change import Comparison, measure_change
from techtrend.analysis.findings.periods import FEWEST_PER_PERIOD
from techtrend.analysis.findings.selection import SMALLEST_RATIO
from techtrend.analysis.findings.sentences import change_sentence
from techtrend.analysis.findings.status import FEWEST_TO_JUDGE
from techtrend.analysis.trends.evidence import commonest
from techtrend.core.documents import DocumentKind
from techtrend.core.dossier import Stage

_BEYOND_CHANCE, _FAR_BEYOND_CHANCE = 0.1, 0.01
_NINE_IN_TEN = 1.645
_SMALL_SHARE, _SMALL_BASE = 0.03, 25
_HISTORY_YEARS = 12
_FEWER_FILERS, _FEWEST_FILERS = 0.8, 10
_DIED_OUT = 1 / 3
_MOSTLY, _NEARLY_ALL = 0.5, 0.9
_MEASURED = [f"{name}_{period}" for name in ("documents", "share", "filers") for period in ("before", "recent")]
_MEASURED += ["by_count"]
VERDICT_COLUMNS = ["stage", "change_sentence", "stage_sentence", "certainty_sentence", *_MEASURED]


@dataclass(frozen=True)
class Course:
    """How one technology's documents moved from the earlier period to the recent one."""

    documents_before: int
    documents_recent: int
    share_before: float
    share_recent: float
    ratio: float
    standard_error: float
    """Of the ratio's logarithm."""
    p_value: float
    filers_before: int | None
    """Distinct organisations. None where most documents name none, the whole set is one organisation's, or the
    periods do not name them alike."""
    filers_recent: int | None
    earlier: int
    """Its documents from before both periods, twelve years back at most."""
    expected_from_earlier: float
    """How many recent documents it would have, had it kept its share of those earlier years."""
    main_filer: str | None = None
    """The organisation behind most of its documents, in the period in which it is larger."""
    portfolio: bool = False
    by_count: bool = False
    """It is most of what was loaded, so that its share cannot move, and `ratio` is of its counts."""
    enough_loaded: bool = True

    @property
    def changed(self) -> bool:
        return self.p_value <= _BEYOND_CHANCE and abs(math.log(self.ratio)) >= math.log(SMALLEST_RATIO)

    @property
    def died_out(self) -> bool:
        """Before the earlier period, which leaves too little in it for a fall to show."""
        fell = self.documents_recent < _DIED_OUT * self.expected_from_earlier
        return fell and min(self.earlier, self.expected_from_earlier) >= FEWEST_TO_JUDGE and self.ratio <= 1

    def ratio_range(self) -> tuple[float, float]:
        spread = math.exp(_NINE_IN_TEN * self.standard_error)
        return self.ratio / spread, self.ratio * spread


def measure_courses(members: pd.DataFrame, groups: csr_array, comparison: Comparison) -> list[Course]:
    """One for each row of `groups`. `members` have a publication_date, stratum and companies."""
    dates, strata, periods = members["publication_date"], members["stratum"].to_numpy(), comparison.periods
    earlier = dates.between(periods.end - pd.DateOffset(years=_HISTORY_YEARS), periods.before_start, "neither")
    all_earlier, all_recent = np.bincount(strata, earlier), np.bincount(strata, comparison.recent)
    recent_for_each = (all_recent / np.maximum(all_earlier, 1))[strata] * earlier.to_numpy()
    one_filer = is_portfolio(members["company"][comparison.compared])
    enough = min(comparison.before.sum(), comparison.recent.sum()) >= FEWEST_PER_PERIOD and not periods.too_short
    countable = _named_alike(members["companies"], comparison)
    courses = []
    for change, own in zip(measure_change(groups, comparison).itertuples(), groups.toarray() > 0, strict=True):
        before, recent = (members["companies"][own & side].tolist() for side in (comparison.before, comparison.recent))
        named = not one_filer and sum(len(names) > 0 for names in before + recent) > _MOSTLY * len(before + recent)
        larger = recent if change.gained else before
        leader, held = next(iter(commonest(larger)), (None, 0))
        courses.append(
            Course(
                len(before),
                len(recent),
                change.share_before,
                change.share_recent,
                change.ratio,
                change.standard_error,
                change.p_value,
                len(commonest(before)) if named and countable else None,
                len(commonest(recent)) if named and countable else None,
                int((own & earlier).sum()),
                float(recent_for_each @ own),
                leader if named and held > _MOSTLY * len(larger) else None,
                portfolio=one_filer,
                enough_loaded=bool(enough),
            )
        )
    return courses


def _named_alike(companies: pd.Series, comparison: Comparison) -> bool:
    """A source that goes from the first author's organisation to every author's would give each subject new ones."""
    counts = companies.map(len).to_numpy()
    fewer, more = sorted(counts[side].sum() / max(side.sum(), 1) for side in (comparison.before, comparison.recent))
    return bool(more <= SMALLEST_RATIO * fewer)


def is_portfolio(first_filers: pd.Series) -> bool:
    return bool(first_filers.value_counts().max() >= _NEARLY_ALL * len(first_filers))


def stage_of(course: Course) -> tuple[Stage, str]:
    """The stage, and the part of the rule that gave it."""
    before, recent = course.documents_before, course.documents_recent
    filers = ""
    if course.filers_before is not None and course.filers_before != course.filers_recent:
        filers = f", as the organisations behind it went from {course.filers_before:,} to {course.filers_recent:,}"
    if not course.enough_loaded:
        return Stage.TOO_LITTLE, "what is loaded is too little, or covers too short a time, to compare two periods"
    if course.died_out:
        return Stage.DECLINING, "it has lost over two thirds of the share that it had before both periods"
    if before + recent < FEWEST_TO_JUDGE:
        return Stage.TOO_LITTLE, f"that takes at least {FEWEST_TO_JUDGE} documents in the two periods"
    if course.changed and course.ratio > 1:
        base = before if course.filers_before is None else course.filers_before
        small = base < _SMALL_BASE and (course.by_count or course.share_before < _SMALL_SHARE)
        if base >= _FEWEST_FILERS and course.filers_recent and course.filers_recent <= _FEWER_FILERS * base:
            return Stage.MATURE, f"the work is growing but gathering in fewer hands{filers}"
        if small and recent >= before + course.earlier:
            return Stage.EMERGING, f"rising from a small base{filers}"
        return Stage.GROWING, f"already established and still rising{filers}"
    if course.changed:
        if recent < before:
            return (
                Stage.DECLINING,
                f"falling in {'number' if course.by_count else 'both number and share'}{filers}",
            )
        return Stage.MATURE, f"the work goes on, but the rest is growing faster{filers}"
    low, high = course.ratio_range()
    if low > SMALLEST_RATIO or high < 1 / SMALLEST_RATIO:
        return Stage.TOO_LITTLE, "its change comes from one batch of filings, or its sources disagree"
    if low > 1 / 2 and high < 2:
        return Stage.MATURE, f"established, with no clear rise or fall{filers}"
    return Stage.TOO_LITTLE, "counts like these fit both a steady technology and a changing one"


def verdict(name: str, course: Course, kind: DocumentKind, *, possible: bool = False) -> dict[str, object]:
    """A row of `Topic.verdicts`. `possible` marks a finding that did not pass the test among all the candidates."""
    stage, reason = stage_of(course)
    opening = "There is too little evidence to give its stage" if stage is Stage.TOO_LITTLE else f"It is {stage}"
    return {
        "stage": stage.value,
        "change_sentence": _change(name, course, kind),
        "stage_sentence": f"{opening}: {reason}.",
        "certainty_sentence": _certainty(course, stage, kind, possible),
        **{column: getattr(course, column) for column in _MEASURED},
    }


def _change(name: str, course: Course, kind: DocumentKind) -> str:
    before, recent = course.documents_before, course.documents_recent
    if not before + recent:
        return f"{name} has no {kind.many} to compare."
    if course.by_count:
        return f"{name}, which is most of what its source holds, went from {kind.counted(before)} to {recent:,}."
    return change_sentence(name, course, kind, "the portfolio" if course.portfolio else f"all {kind.many}")


def _certainty(course: Course, stage: Stage, kind: DocumentKind, possible: bool) -> str:
    total, (low, high) = course.documents_before + course.documents_recent, course.ratio_range()
    if stage is Stage.TOO_LITTLE:
        return f"Load more {kind.name} on it, over more years, before drawing a conclusion."
    if possible:
        return "That is possible, not clear: among so many technologies tested, chance could explain it."
    if course.died_out:
        expected = f"{course.expected_from_earlier:,.0f}"
        return f"That is clear: its old share would have given about {expected} recent {kind.many}."
    if not course.changed:
        measure = "number" if course.by_count else "share"
        span = f"{low - 1:+.0%} and {high - 1:+.0%}".replace("-", "−")
        return f"On {kind.counted(total)}, the change in its {measure} lies between {span}, nine times in ten."
    if course.p_value <= _FAR_BEYOND_CHANCE:
        sure = f"That is clear: on {kind.counted(total)}, chance gives such a change less than once in a hundred"
    else:
        odds = f"about once in {1 / course.p_value:.0f}"
        sure = f"That is likely, not certain: on {kind.counted(total)}, chance gives such a change {odds}"
    return f"{sure}, but it rests mostly on {course.main_filer.rstrip('.')}." if course.main_filer else f"{sure}."
