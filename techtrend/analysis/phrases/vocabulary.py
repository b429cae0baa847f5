"""Words that say nothing about a technology. The lists are model-compiled."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = word_set("""
    a an the and or of to in on at by for from with within without into onto as is are be been being was were has have
    having had may can could will would should that which who whose this these those it its their there then than when
    where while whether if so such also each any all both either some not no via per upon through between among thus
    according based using used use uses e.g i.e etc about after before during more least one two
""")

# They never belong to a phrase, and so cut one in two.
CLAIM_WORDS = word_set("""
    first second third fourth fifth sixth seventh eighth ninth tenth 1st 2nd 3rd 4th 5th nth said wherein whereby
    thereof therefor therefore thereby therein thereto thereon therefrom herein plurality embodiment embodiments
    invention inventions disclosure disclosed discloses disclose described describes comprising comprises comprise
    including includes include included provided provides provide providing configured operable relates relating
    respective respectively corresponding exemplary example examples aspect aspects method methods apparatus apparatuses
    technique techniques predetermined preset predefined various present further following non-transitory
    computer-readable computer-implemented machine-readable computer-executable same particular certain
""")

# They make no phrase more exact, so they are cut from its front.
VAGUE_MODIFIERS = word_set("""
    other another additional new novel improved given different many several few more most less such own next previous
    prior last initial subsequent specific suitable appropriate desired possible available various numerous good better
    best important main overall whole entire useful simple typical related associated selected received determined
    obtained proposed resulting so-called original conventional existing respective similar actual only much single
    multiple individual separate kind recent significant major necessary
""")

# Cut from the end of a phrase where two words remain: "ray tracing system" is "ray tracing".
GENERIC_HEADS = word_set("""
    system device module assembly arrangement equipment mean approach procedure step portion part member technology
    result manner way type purpose implementation functionality
""")

# A phrase made of these alone names nothing.
GENERIC_WORDS = (
    GENERIC_HEADS
    | VAGUE_MODIFIERS
    | word_set("""
    unit data datum value number set group subset amount level time use user input output signal computer program medium
    readable storage electronic processing processor computing application field technical art problem effect advantage
    benefit basis response case order end side body surface structure material object item target parameter feature
    function model instruction request content area region location position point state condition mode range rate size
    form source combination mechanism machine control controller terminal circuit circuitry logic hardware software
    preparation manufacturing manufacture production utility efficiency accuracy performance quality cost high low large
    small current general addition term need work paper article study author issue analysis determination generation
    acquisition identification management indication characteristic property relationship difference change sequence
    series list pair variety layer interface platform service configuration environment situation improvement selection
    calculation base upper lower inner outer internal external top bottom fig figure scheme operation information
    component element product solution process media drawing abstract copyright jpo inpit
""")
)

# Participles that begin a term far more often than they act as verbs, whatever the tagger says.
TERM_PARTICIPLES = word_set("""
    augmented mixed extended integrated printed embedded distributed federated unmanned automated supervised
    unsupervised reinforced bounding floating
""")

# A phrase that ends in one of these is what a technology handles, not the technology.
HANDLED_THINGS = GENERIC_WORDS - word_set("""
    system device model control controller processing processor computing manufacturing storage circuit interface
    generation identification management analysis technology material machine
""") | word_set("""
    language threat knowledge profile
    packet direction event consumption key code stream image frame message command identifier score vector sample mask
    tile pixel file record document attribute activity expression traffic wave weight label text view session task
    voltage frequency temperature pressure angle distance address bit block line plate layer wall hole opening shaft
    housing cavity groove rod campaign provision dataset scene space segment scenario store ion node site setting
    support behavior porosity observation sheet solution liquid gas water air oxygen
""")

# What can be done to almost any such thing, and so makes a technology's name of it.
TECHNIQUES = word_set("""
    detection recognition tracking transmission management processing rendering segmentation monitoring sharing
    retrieval matching estimation recovery analysis control classification visualization prediction measurement
    generation routing
""")
