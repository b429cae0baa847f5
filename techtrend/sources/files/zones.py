"""The abbreviations by which feeds and exports name a time zone."""

from datetime import tzinfo
from zoneinfo import ZoneInfo

# Some are shared. CST and its like are American, as RFC 822 has it; IST is India's and BST is Britain's.
_BY_HOURS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET",
    -4: "EDT AST",
    -3.5: "NST",
    -3: "ADT ART BRT",
    -2.5: "NDT",
    0: "UT WET",
    1: "BST CET MET MEZ WAT WEST",
    2: "CEST MEST MESZ EET CAT SAST",
    3: "EEST EAT IDT MSK TRT",
    4: "GST",
    5: "PKT",
    5.5: "IST",
    5.75: "NPT",
    7: "ICT WIB",
    8: "AWST HKT MYT PHT SGT WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_SECONDS = {name: int(hours * 3600) for hours, names in _BY_HOURS.items() for name in names.split()}
# These leave open whether it is summer.
_REGIONS = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AET": "Australia/Sydney",
    "NZT": "Pacific/Auckland",
}


def zone_of(name: str | None, offset: int | None) -> tzinfo | int | None:
    """For dateutil: a zone, or seconds east of UTC. An unknown name is a ValueError, since UTC would be a guess."""
    if offset is not None or name is None:
        return offset
    if name in _REGIONS:
        return ZoneInfo(_REGIONS[name])
    if name not in _SECONDS:
        raise ValueError(f"unknown time zone {name}")
    return _SECONDS[name]
