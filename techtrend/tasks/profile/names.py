"""Which organisations a user means."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz, process, utils

from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.analysis.organisations.kinds import Kind
from techtrend.analysis.organisations.links import identity
from techtrend.core.companies import find_company, known_companies
from techtrend.core.documents import PATENTS
from techtrend.core.edits import load_edits
from techtrend.core.errors import InputError
from techtrend.tasks.runtime.context import Context

_SUGGESTED, _ALIKE, _HOLDS = 3, 75, 90


def organisations_meant(context: Context, names: Sequence[str]) -> list[str]:
    """Each once, as it is named in `companies`. A name may be any spelling, or a listed company's ticker or alias."""
    known, documents = known_companies(context.settings), context.documents(PATENTS)
    if documents.empty:
        raise InputError(
            f"No loaded patent was public on {context.run.as_of}. Load some with `techtrend ingest patents PATH`."
        )
    rollup = ApplicantRollup(known, load_edits(context.home).organisations)
    filers = rollup.resolve(documents, by_owner=context.settings.patents.by_owner)
    sizes = Counter(name for own in filers.organisations for name in own)
    spelled = {spelling: name for spelling, name in filers.resolution.organisation.items() if name in sizes}
    people = {
        spelling.casefold()
        for spelling, name in filers.resolution.organisation.items()
        if filers.resolution.kinds[name] is Kind.PERSON
    }
    # The larger of two organisations takes a spelling that they share.
    by_size = sorted(spelled.items(), key=lambda pair: sizes[pair[1]])
    by_words = {identity(spelling): name for spelling, name in by_size}
    exact = {spelling.casefold(): name for spelling, name in [*by_size, *((name, name) for name in sizes)]}

    def meant(text: str) -> str:
        listed = own.name if (own := find_company(known, text)) else rollup.known(text)
        found = exact.get(text.casefold()) or (listed if listed in sizes else by_words.get(identity(text)))
        if found:
            return found
        if listed:
            raise InputError(
                f"None of the loaded patents is {listed}'s. Load them with `techtrend ingest patents PATH`."
            )
        if text.casefold() in people:
            raise InputError(
                f"'{text}' is taken for a person. If it is a company, say so under [organisations] in edits.toml."
            )
        close = _similar(text, spelled | {name: name for name in sizes}, sizes)
        largest = ", ".join(name for name, _ in sizes.most_common(_SUGGESTED)) or "not named in the files"
        hint = f"Did you mean {' or '.join(close)}?" if close else f"The largest filers are {largest}."
        raise InputError(f"No organisation in the loaded patents is called '{text}'. {hint}")

    return list(dict.fromkeys(map(meant, names)))


def _similar(text: str, names: Mapping[str, str], sizes: Mapping[str, int]) -> list[str]:
    """The organisations with a spelling that is nearly this, or that holds it; of equally close ones, the largest."""
    matches = [
        (-(score // 10), -sizes[names[spelling]], names[spelling])
        for scorer, cutoff in ((fuzz.ratio, _ALIKE), (fuzz.WRatio, _HOLDS))
        for spelling, score, _ in process.extract(
            text, list(names), scorer=scorer, processor=utils.default_process, score_cutoff=cutoff, limit=None
        )
    ]
    return list(dict.fromkeys(name for *_, name in sorted(matches)))[:_SUGGESTED]
