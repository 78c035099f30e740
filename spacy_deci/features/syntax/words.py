"""Sets of lemmas that the rules for causal constructions share."""

from .strengths import HIGH, LOW, MEDIUM, VERY_HIGH


def make_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _index_frames(*rows: tuple[str, str, float, str]) -> dict[str, list[tuple[str, str, float]]]:
    """Index (cause slot, effect slot, strength, verbs) rows by verb."""
    frames: dict[str, list[tuple[str, str, float]]] = {}
    for cause_slot, effect_slot, strength, verbs in rows:
        for verb in verbs.split():
            frames.setdefault(verb, []).append((cause_slot, effect_slot, strength))
    return frames


CAUSAL_VERBS = _index_frames(
    ("subject", "whole", HIGH, "help drive boost lift fuel aid hurt hit spur lead buoy weigh"),
    ("subject", "clause", VERY_HIGH, "cause force prompt compel oblige lead spur induce provoke"),
    ("subject", "clause", HIGH, "make leave send drive push mean enable allow keep render"),
    ("subject", "clause", MEDIUM, "let require encourage inspire persuade convince motivate help"),
    ("subject", "into", HIGH, "force drive push send plunge throw tip shock scare"),
    ("subject", "to", VERY_HIGH, "lead contribute give_rise"),
    ("subject", "in", VERY_HIGH, "result"),
    ("subject", "object", VERY_HIGH, "cause trigger spark prompt provoke induce precipitate force"),
    (
        "subject",
        "object",
        VERY_HIGH,
        "bring_about bring_on set_off touch_off spark_off necessitate",
    ),
    ("subject", "object", HIGH, "spur fuel ignite unleash spawn incite stoke inflict wreak"),
    ("subject", "object", HIGH, "elicit engender occasion motivate inspire stir"),
    (
        "subject",
        "event",
        MEDIUM,
        "produce create generate drive bring start draw explain give launch",
    ),
    ("subject", "event", MEDIUM, "leave enable mean"),
    ("from", "subject", VERY_HIGH, "stem result arise"),
    ("from", "subject", MEDIUM, "originate follow"),
    ("on", "object", VERY_HIGH, "blame"),
    ("object", "for", VERY_HIGH, "blame credit"),
    ("to", "object", VERY_HIGH, "attribute ascribe put_down owe"),
    ("to", "object", HIGH, "trace"),
    ("to", "object", MEDIUM, "link tie relate connect"),
    ("object", "subject", LOW, "follow"),
)
"""Each verb's frames in priority order, as (cause slot, effect slot, strength).

A slot is a preposition, "subject", "object", "clause", "event" (an object that denotes an event) or
"whole" (the clause that a participle such as "helped by" modifies). The verb of a matching frame is
the signal.
"""

DAMAGE_VERBS = make_word_set(
    """kill injure wound hurt destroy damage wreck ruin devastate flatten demolish raze gut cripple
    paralyze paralyse disable displace strand trap bury crush smash shatter topple uproot flood
    inundate submerge swamp contaminate pollute poison sicken infect blind maim scorch burn corrupt
    erase wipe crash overload overwhelm disrupt derail delay halt stall block clog snarl sever
    rupture corrode erode weaken worsen aggravate exacerbate irritate inflame knock starve deprive
    saturate throttle interrupt spoil soak drench sink drown engulf choke jam rattle spook alarm
    frighten scare startle terrify worry anger outrage upset shock wake hamper hinder impair dent
    batter squeeze"""
)
"""Verbs whose subject is a cause, unless it is an agent."""

CHANGE_VERBS = DAMAGE_VERBS | make_word_set(
    """close shut cut break cancel postpone suspend stop end slow reduce lower raise lift boost
    increase decrease improve ease relieve cure heal restore fix resolve clear drain exhaust expose
    release spill scatter spread melt freeze crack tear rip wash sweep blow bring take cost claim
    ground shake double triple halve widen narrow shrink deplete depress drag push drive send lock
    delete drop fill cover prevent save affect eliminate trip overheat"""
)
"""Verbs whose subject is a cause if it is an event. As adjunct participles they are effects."""

MANIPULATION_VERBS = make_word_set(
    "close shut cut shake wash sweep take push drag drop fill cover lift raise clear"
)
"""The CHANGE_VERBS that denote a second action when the main clause's subject is a person."""

JUDGMENT_VERBS = make_word_set(
    """arrest detain jail imprison sentence convict fine punish penalize penalise sue prosecute
    charge indict fire sack dismiss expel suspend ban disqualify reprimand criticize criticise
    condemn scold praise thank reward honor honour apologize apologise hospitalize hospitalise treat
    admit cite ground"""
)
"""Verbs whose "for" phrase is a cause."""

REACTION_VERBS = JUDGMENT_VERBS | make_word_set(
    """resign quit protest riot strike clash evacuate recall flee complain panic collapse die
    withdraw abandon divert rescue investigate retire revert roll restart reboot downgrade"""
)
"""Verbs that denote a reaction to another event."""

TREND_VERBS = make_word_set(
    """rise fall climb drop jump surge soar plunge plummet tumble slump slide slip rally sink gain
    decline grow shrink weaken strengthen rebound spike dip double halve increase decrease improve
    worsen widen narrow ease recover crash swell"""
)
"""Verbs that denote a change in a quantity, whose "as" or "on" phrase is a cause."""

REPORTING_VERBS = make_word_set(
    """say tell report add state announce confirm note explain write claim believe think find show
    reveal conclude determine suggest indicate admit acknowledge accord insist argue ask comment
    describe know see hear learn discover notice realize realise suspect"""
)

CATENATIVE_VERBS = make_word_set(
    "begin start continue keep have need manage seem appear happen get end go come"
)
"""Verbs whose complement verb denotes the event: "began to leak", "had to close"."""

OCCURRENCE_VERBS = make_word_set("occur happen ensue follow come arise take_place")
EXPERIENCE_VERBS = make_word_set("have suffer develop experience sustain undergo contract")
COPULAR_VERBS = make_word_set(
    "be become get grow turn go feel remain stay seem appear look prove fall run"
)

QUANTIFIER_NOUNS = make_word_set(
    """series number lot lots wave string spate round set couple combination mix pair period bout
    case episode kind sort type form amount dozen hundred thousand million score hour day week month
    year decade night minute inch foot most some many much all part one rest majority"""
)
"""Nouns that quantify the object of "of"."""

GENERIC_WORDS = make_word_set("be thing area percent pct % way")

LOSS_NOUNS = make_word_set(
    """death delay injury loss damage harm failure closure outage cancellation error shortage
    disruption"""
)

STATE_ADJECTIVES = make_word_set(
    """high low weak strong poor bad heavy thick faulty defective loose worn broken failed rising
    falling soaring excessive insufficient inadequate missing expired severe extreme tight slow"""
)
"""Adjectives that make a noun phrase denote a state: "a weaker pound"."""

CAUSATIVE_VERBS = make_word_set(
    "cause force prompt compel oblige lead spur induce enable allow require"
)
STATE_PARTICLES = make_word_set("down out off up over offline away")

INCIDENT_NOUNS = make_word_set(
    """bug virus glitch fault error defect flaw leak crack drought heat heatwave frost ice snow
    smoke fire blaze wildfire bushfire bomb landslide mudslide tsunami surge update upgrade patch
    release strike protest riot war ban tariff sanction news report deal rally spill outbreak
    overdose drug medication medicine antibiotic vaccine chemical poison toxin harvest shortage lack
    demand debt inflation recession crash shock stress traffic noise"""
)
"""Nouns that can be causes, although their first WordNet sense may not be an event."""

ADVERSE_EVENT_WORDS = (
    DAMAGE_VERBS
    | INCIDENT_NOUNS
    | make_word_set(
        """fail failure cyclone tornado typhoon hailstorm blizzard accident collision collide
        explode explosion blast bombing burst break breach hack attack storm hurricane earthquake
        quake eruption erupt rain overflow collapse fall slip lose loss miss steal rob cheat lie
        scandal complaint allegation threat injury infection outage blackout malfunction expire
        overheat catch hit bite sting death die shooting shoot stab forget ignore violate default
        warn warning alert detect discover reveal accuse"""
    )
) - make_word_set("report release news deal update traffic rally wake")
"""Verbs and nouns that denote a failure, an accident or a discovery, which are likely causes."""

OUTCOME_WORDS = (
    DAMAGE_VERBS
    | REACTION_VERBS
    | TREND_VERBS
    | make_word_set(
        """cancel postpone close shut stop fail break lose explode derail capsize overturn faint
        vomit bleed swell rash fever pain nausea ill sick dead unconscious cry hang freeze down
        offline suffer develop replace refund"""
    )
) - make_word_set("wake retire admit")
"""Words that denote likely effects."""
