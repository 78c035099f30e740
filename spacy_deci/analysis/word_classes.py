"""The closed word classes with which `parse_phrase` analyses a phrase."""


def _split_words(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _split_words("a an the")
QUANTIFIERS = _split_words(
    "one two three four five six seven eight nine ten several multiple various numerous many few"
)
DETERMINERS = (ARTICLES | QUANTIFIERS) | _split_words(
    "this that these those his her its their our my your 's some any each every all both another"
    " other unspecified such same"
)
BE_FORMS = _split_words("be is are was were been being got get gets getting")
AUXILIARIES = BE_FORMS | _split_words(
    "has have had having do does did can could will would may might must should ca wo"
    " became become becomes began begun remained"
)
COPULAS = _split_words("became become becomes came come comes went")
NEGATIONS = _split_words("not n't no never none nothing nobody neither nor without cannot")
POLARITY_ADVERBS = {
    **dict.fromkeys(_split_words("almost nearly"), "almost"),
    **dict.fromkeys(
        _split_words("incorrectly improperly wrongly poorly inadequately insufficiently"), "badly"
    ),
}
CATENATIVES = {
    **dict.fromkeys(_split_words("fail failure unable inability neglect forget refuse"), "not"),
    **dict.fromkeys(_split_words("attempt try"), "attempt"),
    **dict.fromkeys(_split_words("begin start continue"), ""),
}
"""The polarity that each word gives to the infinitive after it, as in "failed to close"."""

CONJUNCTIONS = _split_words("and or but which who that when while where because so if then as")
PREPOSITIONS = _split_words(
    "of from off out on onto upon in into inside within through by with to against under beneath"
    " between at for over across around near during after before about along toward towards behind"
    " above below via per up down back"
)
PREPOSITION_CLASSES = {
    **dict.fromkeys(("from", "off", "out"), "from"),
    **dict.fromkeys(("on", "onto", "upon"), "on"),
    **dict.fromkeys(("in", "into", "inside", "within"), "in"),
}
PARTICLES = _split_words("up down on off out over back in away apart loose way")
DIRECTIONAL_PARTICLES = _split_words("up down on off")
"""These can reverse a verb's meaning, so they are kept even if WordNet lacks the phrasal verb."""
SWITCHING_VERBS = _split_words("run turn switch shut cut power take knock wipe tip")
"""After these, "on", "off", "out" and "over" are particles even before a noun."""

MOTION_VERBS = _split_words("fall slip slide")
"""After these, a particle only adds a direction: "slid out" is "slid"."""

DIRECTIONS = _split_words(
    "sideways backward backwards forward forwards downward downwards upward upwards outward"
    " outwards inward headfirst"
)
FUNCTION_WORDS = DETERMINERS | AUXILIARIES | NEGATIONS | CONJUNCTIONS | PREPOSITIONS

PERSONS = _split_words(
    "i me we us you he him she her himself herself themselves someone people crew team staff"
    " coworker co-worker employee worker operator driver victim man woman person passenger"
    " painter cleaner installer erector finisher framer rigger helper welder scaffolder ironworker"
    " lineman journeyman apprentice decedent user customer"
)
PRONOUNS = _split_words("it they them itself something everything there")
UNITS = _split_words(
    "ft in inch foot feet lb pound ton meter metre m story percent second minute hour day week time"
)
PARTITIVES = _split_words(
    "section portion piece part end side edge base bottom top bundle stack length sheet"
    " number amount series set pair lot majority rest"
)
"""In "a section of the wall", the noun after "of" is the participant."""

LIGHT_VERBS = _split_words("suffer sustain receive experience undergo pronounce declare incur")
"""In "suffered a fracture", the object is the event."""

OCCURRENCE_VERBS = _split_words("occur happen begin start ensue erupt break_out take_place")
"""In "a fire started", the subject is the event."""

PLACEHOLDERS = _split_words(
    "incident issue problem accident event situation factor cause reason this it that which"
)
"""Nouns that refer to an event without describing it."""

GENERIC_PREDICATES = PLACEHOLDERS | _split_words(
    "fail err fault lose lack shortage absence change cut increase decrease drop rise"
    " spike condition use"
)
"""Roots that say too little to name a group without their participant."""

ESSENTIAL_QUALITIES = _split_words(
    "insufficient improper incorrect faulty missing poor bad weak excessive excess high low slow"
    " increased reduced decreased limited false invalid unsafe unstable unsecured unprotected"
    " unguarded incomplete stale loose wet full empty"
)
"""Adjectives that state the fault itself, so that a group's name must keep them."""
