"""Words that say nothing about a technology. The lists are model-compiled."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words("""
    a an the and or of to in on at by for from with within without into onto as is are be been being was were has have
    having had may can could will would should that which who whose this these those it its their there then than when
    where while whether if so such also each any all both either some not no via per upon through between among thus
    according based using used use uses e.g i.e etc about after before during more least one two
""")

# They never belong to a phrase, and so cut one in two.
CLAIM_WORDS = _words("""
    first second third fourth fifth sixth seventh eighth ninth tenth 1st 2nd 3rd 4th 5th nth said wherein whereby
    thereof therefor therefore thereby therein thereto thereon therefrom herein plurality embodiment embodiments
    invention inventions disclosure disclosed discloses disclose described describes comprising comprises comprise
    including includes include included provided provides provide providing configured operable relates relating
    respective respectively corresponding exemplary example examples aspect aspects method methods apparatus apparatuses
    technique techniques predetermined preset predefined various present further following non-transitory
    computer-readable computer-implemented machine-readable computer-executable same particular certain
""")

# They make no phrase more exact, so they are cut from its front.
VAGUE_MODIFIERS = _words("""
    other another additional new novel improved given different many several few more most less such own next previous
    prior last initial subsequent specific suitable appropriate desired possible available various numerous good better
    best important main overall whole entire useful simple typical related associated selected received determined
    obtained proposed resulting so-called original conventional existing respective similar actual only much single
    multiple individual separate kind recent significant major necessary
""")

# Cut from the end of a phrase where two words remain: "ray tracing system" is "ray tracing".
GENERIC_HEADS = _words("""
    system device module assembly arrangement equipment mean approach procedure step portion part member technology
    result manner way type purpose implementation functionality
""")

# A phrase made of these alone names nothing.
GENERIC_WORDS = (
    GENERIC_HEADS
    | VAGUE_MODIFIERS
    | _words("""
    unit data datum value number set group subset amount level time use user input output signal computer program medium
    readable storage electronic processing processor computing application field technical art problem effect advantage
    benefit basis response case order end side body surface structure material object item target parameter feature
    function model instruction request content area region location position point state condition mode range rate
    size form source combination mechanism machine control controller terminal circuit circuitry logic hardware
    software preparation manufacturing manufacture production utility efficiency accuracy performance quality cost
    high low large small current general current addition term need work paper article study author issue analysis
    determination generation acquisition identification management indication characteristic property relationship
    difference change sequence series list pair variety layer interface platform service configuration environment
    situation improvement selection calculation base upper lower inner outer internal external top bottom fig figure
    scheme operation information component element product solution process drawing abstract copyright jpo inpit
""")
)
