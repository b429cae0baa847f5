"""The words that give a company's legal form, such as "Inc" and "GmbH", and are no part of its name."""

_FORMS = """
    inc incorporated corp corporation co company ltd ltda limited llc llp lp plc pbc gmbh mbh ag aktiengesellschaft kg
    se sa sas sarl spa srl nv bv cv ab publ oy oyj as asa aps kk kabushiki kaisha pte pty pvt ulc
"""

LEGAL_FORMS = frozenset(_FORMS.split())
"""In lower case, without dots."""

LEGAL_FORM_PATTERN = "|".join(sorted(LEGAL_FORMS))
"""The same as alternatives of a regular expression, for Python or SQL. The caller adds the word boundaries."""
