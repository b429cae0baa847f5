"""English plurals: the usual endings, and the nouns on which they go wrong. The lists are model-compiled."""

import re
from functools import lru_cache

from techtrend.analysis.phrases.vocabulary import word_set

_SHORTEST_PLURAL = 4

# These add a plain "s", where the rules would give "cooky" and "nich", or take "menus" for a singular.
_ADD_S = word_set("""
    aerie auntie beanie biggie birdie bogie bookie bootie brasserie brownie budgie caddie calorie collie cookie coterie
    cutie die eyrie foodie freebie genie goalie goodie groupie hippie hoodie indie junkie kilocalorie lie magpie
    menagerie movie necktie newbie nightie oldie onesie pie pixie prairie quickie reverie rookie rotisserie selfie
    smoothie sortie talkie techie tie trie veggie yuppie zombie crosstie microdie untie underlie overlie
    ache avalanche backache brioche cache cliche creche douche fiche headache microfiche moustache mustache niche
    pastiche psyche quiche toothache tranche crevasse impasse mousse posse annexe
    alu api apu ecu emoji emu gui guru imu kpi menu roi safari ski submenu taxi tsunami uri wiki
""")
# These add "es", and the "e" is not theirs.
_ADD_ES = word_set("""
    abacus alias apparatus atlas bias bonus bus cactus campus canvas census chorus circus consensus corpus fetus focus
    gas iris lens mantis metropolis microlens minibus nexus octopus omnibus pancreas pelvis plexus plus prospectus
    radius sinus status stylus surplus syllabus terminus thesaurus trellis uterus virus walrus
    buffalo cargo domino echo embargo hero mango mosquito motto potato tomato tornado torpedo veto volcano zero
    blitz buzz topaz waltz
""")
# "Bases" is left to "base", and "ellipses" to "ellipse".
_END_IN_SIS = word_set("""
    analysis anastomosis crisis diagnosis emphasis hypothesis metastasis neurosis oasis orthosis parenthesis prognosis
    prosthesis psychosis stenosis synopsis synthesis thesis thrombosis
""")
_END_IN_F = word_set("bookshelf calf half hoof leaf loaf scarf self shelf thief wolf")
_SINGULAR_OF = {
    **{noun + "s": noun for noun in _ADD_S},
    **{noun + "es": noun for noun in _ADD_ES},
    **{noun[:-2] + "es": noun for noun in _END_IN_SIS},
    **{noun[:-1] + "ves": noun for noun in _END_IN_F},
    "appendices": "appendix", "axes": "axis", "children": "child", "criteria": "criterion", "helices": "helix",
    "indices": "index", "knives": "knife", "matrices": "matrix", "quizzes": "quiz", "teeth": "tooth",
    "vertices": "vertex", "vortices": "vortex", "wives": "wife",
}  # fmt: skip
_PLURAL_OF = {noun: plural for plural, noun in _SINGULAR_OF.items()}

_NEVER_PLURAL = _ADD_ES | word_set("caries chaos cosmos diabetes herpes kubernetes news rabies series species")
_SINGULAR_ENDING = re.compile(r"(ss|us|is|ics|series|species|lens)$")
# "gpus" and "mcus", but no ordinary word, and no kind of bus such as "vbus".
_INITIALS_ENDING_IN_U = re.compile(r"(?!plus|thus|.*bus)[^\W\daeiouy]{2,3}us")
# The first that fits is used. A compound follows its last part, as "adenoviruses" and "metalenses" do.
_ENDINGS = [
    (re.compile(r"(virus|lens)es$"), r"\1"),
    (re.compile(r"(aly|synthe|prosthe)ses$"), r"\1sis"),
    (re.compile(r"ies$"), "y"),
    (re.compile(r"(ss|sh|x|(?<![^e]a)ch|[^c]ach)es$"), r"\1"),
    (re.compile(r"s$"), ""),
]


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    """The singular of a noun; any other word as it is. In "third-parties" only the last part changes."""
    start, hyphen, last = word.rpartition("-")
    if last in _SINGULAR_OF:
        return start + hyphen + _SINGULAR_OF[last]
    if _INITIALS_ENDING_IN_U.fullmatch(last):
        return word[:-1]
    if len(word) < _SHORTEST_PLURAL or last in _NEVER_PLURAL or _SINGULAR_ENDING.search(word):
        return word
    for ending, replacement in _ENDINGS:
        if ending.search(word):
            return ending.sub(replacement, word)
    return word


def possible_singulars(word: str) -> list[str]:
    """The likeliest first, for a caller that can see which of them its texts use.

    After `singular` comes the word without its "s", which catches "topics" and nouns that no list holds.
    """
    found = [singular(word)]
    if len(word) >= _SHORTEST_PLURAL and word not in _NEVER_PLURAL and not word.endswith(("ss", "us")):
        found.append(word.removesuffix("s"))
    return [form for form in dict.fromkeys(found) if form != word]


def singular_and_plural(word: str) -> list[str]:
    """Every spelling to search for. Some are no English words, and so find nothing."""
    noun = singular(word)
    forms = {word, noun, noun + "s", _PLURAL_OF.get(noun, noun), *possible_singulars(word)}
    if noun.endswith("y"):
        forms.add(noun[:-1] + "ies")
    if noun.endswith("sis"):
        forms.add(noun[:-2] + "es")
    if noun.endswith(("s", "x", "ch", "sh")):
        forms.add(noun + "es")
    return sorted(forms)


def comparison_key(word: str) -> str:
    """Equal for a singular and its plural, even for "TVs" and "topics". It need not be a word, so never show it."""
    return singular(word).removesuffix("s")
