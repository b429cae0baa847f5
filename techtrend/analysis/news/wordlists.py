"""English words that are no subject of their own, and words that show that a name is a company's."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONNECTORS = _words("of to and for on in as")
"""May stand inside a phrase, as in "right to repair"."""

FUNCTION_WORDS = CONNECTORS | _words("""
    's a about above across after again against ago all almost along already also always am amid among an another any
    anyone anything are aren't around at away back be because been before behind being below between both but by can
    can't cannot could couldn't despite did didn't do does doesn't doing don't down during each either else enough even
    ever every everyone everything few from further get gets getting goes going gone got had has hasn't have haven't
    having he her here hers him his how however i i'd i'll i'm i've if inside instead into is isn't it its itself just
    least less let like made make makes making many maybe me might more most much must my near nearly need needs never
    no nor not nothing now off often once one only onto or other others our out over own per really same she should
    shouldn't since so some someone something soon still such than that the their them then there these they they're
    this those though three through too toward towards two under until up upon us use used uses using versus very via
    vs want wants was wasn't we we'll we're we've were what when where whether which while who whom whose why will with
    within without won't would yet you you'll you're you've your yours
""")

DATE_WORDS = _words("""
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday tonight day
    days week weeks weekend month months year years decade daily weekly monthly annual anniversary q1 q2 q3 q4 quarter
    christmas xmas halloween thanksgiving easter holiday holidays fools valentine summer winter autumn
""")

NEWSROOM_WORDS = _words("""
    say says said saying tells told report reports reported reportedly according announce announces announced
    announcing introducing introduces launch launches launched unveils unveiled reveals revealed confirms confirmed
    release releases released update updates updated new news latest breaking exclusive opinion editorial review
    reviews explained explainer recap roundup sponsored newsletter podcast photos pdf faq best top first next last
    finally official officially available coming million billion build building built run running work working
""")

NOT_PLURALS = _words("windows https rails teams threads arms means physics leaves halves")
"""In headlines these are names, verbs or subjects of their own."""

WHAT_COMPANIES_DO_AND_HAVE = _words("""
    's says said announces announced launches launched unveils unveiled releases introduces reveals confirms acquires
    acquired buys bought sells sues sued fined settles pays agrees admits denies accuses accused warns claims plans
    wants lays laying cuts fires hires raises raised files filed loses wins beats reports posts faces bans blocks
    removes adds drops delays cancels ends kills shuts stops pauses halts expands opens debuts rolls brings builds ships
    makes takes gets seeks signs invests partners joins leaves offers tests recalls threatens told tells asks shows
    ceo cto cfo founder cofounder chief boss exec execs executive executives employee employees staff workers
    engineers investors shareholders stock shares earnings revenue profit profits ipo valuation layoffs lawsuit
    acquisition merger outage owned backed
""")

WORDS_AFTER_A_COMPANY = WHAT_COMPANIES_DO_AND_HAVE | _words("""
    will won't has had is was could may must now just reportedly quietly banned removed released made ordered hit knew
    inc corp ltd holdings
""")

WORDS_BEFORE_A_COMPANY = _words("""
    sues sued sue fines fined acquires acquire buys buy accuses joins leaves quits leaving ex former rival startup
    giant maker chipmaker carmaker automaker owner parent
""")

PUBLIC_BODIES = _words("""
    EU UN NATO WHO CIA NSA FBI DOJ DHS FCC FTC FAA FDA FDIC SEC IRS CDC EPA TSA NHS NASA ESA Pentagon Congress Senate
    Parliament Fed Police Army Navy Court Supreme Government
""")
