"""From an author's address to the organisation in it, so that no name, street or e-mail address is stored."""

import re

from techtrend.core.legal_forms import LEGAL_FORM_PATTERN

EMAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_LONGEST_ADDRESS = 600
_CONTACT = re.compile(rf"(?i)(?:electronic address|e-?mail)\s*:.*|(?<![\w.+-]){EMAIL}")
_UNKNOWN = re.compile(r"(?i)unknown.*|independent.*|unaffiliated|n/?a|none|affiliation not available")
_STREET = re.compile(
    r"(?i)\d{3}|^\d+\w? |\b(?:street|road|avenue|ave|drive|boulevard|blvd|rue|str|box|campus)\b|\b(?:st|rd|dr)$"
    r"|^(?:university|college) (?:park|station)$|^ciudad universitaria"
)
_DEPARTMENT = re.compile(r"(?i)\b(?:d[eé]part\w*|dipart\w*|dept|dep|facult\w*|fac|school of|sch|division|div)\b")
_UNIVERSITY = re.compile(
    r"(?i)\buniv\w*|\binst\w*\.? (?:of )?(?:sci\w*\.? (?:and |& )?)?technol\w*|pol[iy]t[eé]cn?h?ni|hochschule"
    r"|\bcollege\b(?! of)|\bacad\w*\.? (?:of )?sci|(?-i:\b(?:MIT|ETH|EPFL|KAIST|KTH|NYU|UCL|UCLA|CALTECH|TU|UC)\b)"
)
_OTHER_BODY = re.compile(
    r"(?i)\b(?:nat\w*\.? lab|hosp|h[oô]pital|clinic\b|minist|council|agency|foundation|fdn|inst|acad)"
)
_COMPANY = re.compile(rf"(?i)\w\.? (?:{LEGAL_FORM_PATTERN})\.?$")
# These legal forms are also states and provinces, as in "Golden CO".
_STATE = re.compile(r" (?:CO|AB|NV|SA|SE|AS)$")
_LONE_FORM = re.compile(r"(?i),\s*(?=(?:inc|ltd|llc|limited|corp|gmbh)\b)")
_NAME_AND_INITIALS = re.compile(r"^[^,]{2,30}, (?:[A-Z]\.[ -]?){1,3}(?:,|$)")
# PubMed keeps some journals' footnote letters, as in "b Department of Physics".
_FOOTNOTE_LETTER = re.compile(r"^\s*[a-z] (?=[A-Z])")
_MANY_CAMPUSES = re.compile(r"(?i)univ\w*\.? (?:of )?california")


def organisations_in(address: str) -> list[str]:
    """ "Dept. of Physics, Rice University, Houston, TX 77005" gives ["Rice University"].

    The companies and universities are taken; else an institute or agency; else the first part that is no department.
    """
    address = _FOOTNOTE_LETTER.sub("", address[:_LONGEST_ADDRESS])
    address = _NAME_AND_INITIALS.sub("", _CONTACT.sub("", address))
    parts = [part.strip(" .;") for part in _LONE_FORM.sub(" ", address).split(",")]
    parts = [part for part in parts if part and not _UNKNOWN.fullmatch(part)]
    if len(parts) == 1 and not _DEPARTMENT.match(parts[0]) and not re.search(r"\d{4}", parts[0]):
        return parts
    names = [
        f"{part}, {following}" if _MANY_CAMPUSES.fullmatch(part) and following and not _is_unit(following) else part
        for part, following in zip(parts, [*parts[1:], ""], strict=False)
        if not _is_unit(part)
    ]
    main = [
        name
        for place, name in enumerate(names)
        if _UNIVERSITY.search(name) or (_COMPANY.search(name) and not (place and _STATE.search(name)))
    ]
    # What follows a street, or a department that names no organisation, is only its town.
    leading = names[:1] if names and (names[0] == parts[0] or len(names) > 2) else []
    return main or [name for name in names if _OTHER_BODY.search(name)][-1:] or leading


def _is_unit(part: str) -> bool:
    """A street, or a department that does not name its university."""
    return bool(_STREET.search(part) or (_DEPARTMENT.search(part) and not _UNIVERSITY.search(part)))
