"""Reducing a phrase to its `Concept`.

Records hold no parse, so this works from the trigger's position, word lists and the thesaurus.
"""

import re
from functools import lru_cache

from ..formats.records import Record
from . import word_classes as classes
from .concepts import Concept, Phrase, is_content_word, tokenize_phrase
from .noun_phrases import find_head, is_adverb, is_measure, is_participant
from .thesaurus import load_thesaurus

MAX_CONTEXT_TOKENS = 20
LEADING_ARTICLE = re.compile(r"^(?:an?|the) (?=\S)")
POWER_OUTAGE_PREDICATES = ("cut", "fail", "lose", "interrupt", "go_out")


def parse_event(record: Record, event_index: int) -> Phrase:
    """Analyse the phrase of one of a record's events."""
    event, text = record.events[event_index], record.format_phrase(event_index)
    trigger = " ".join((event.text or "").split())
    if event.phrase_start is not None:
        prefix = record.text[event.phrase_start : event.start]
    elif trigger and trigger in text:
        prefix = text.partition(trigger)[0]
    else:
        return parse_phrase(text)
    return parse_phrase(text, prefix, trigger, ".n." in event.sense if event.sense else None)


@lru_cache(maxsize=50_000)
def parse_phrase(
    text: str, prefix: str = "", trigger: str = "", is_nominal: bool | None = None
) -> Phrase:
    """Analyse `text`, which starts with `prefix` and then `trigger`.

    The trigger is inferred if it is "", and its part of speech if `is_nominal` is None.
    """
    tokens = tokenize_phrase(text) or [text]
    start = min(len(tokenize_phrase(prefix)), len(tokens) - 1)
    length = len(tokenize_phrase(trigger)) or len(tokens)
    parser = _PhraseParser(tokens, start + _find_trigger(tokens[start:][:length]), is_nominal)
    concept = parser.parse_concept()
    return Phrase(
        text=LEADING_ARTICLE.sub("", " ".join(text.lower().split())),
        tokens=tuple(tokens),
        concept=concept,
        core=tuple(sorted(parser.core.items())),
        trigger=parser.lemma,
        is_nominal=parser.is_nominal,
    )


def _is_verb_form(tokens: list[str], index: int) -> bool:
    """Return whether the token is an inflected verb or follows an auxiliary."""
    token, previous = tokens[index], tokens[index - 1] if index else ""
    if previous in classes.DETERMINERS:
        return False
    if previous in classes.AUXILIARIES or previous in ("to", "not", "n't", "never"):
        return True
    return not token.endswith("s") and load_thesaurus().lemmatize_verb(token) != token


def _find_trigger(tokens: list[str]) -> int:
    """Return the index of the last verb before any preposition, or else of the last word there.

    A participle that starts a noun phrase, as in "worn bearing", does not count as a verb.
    """
    if len(tokens) == 1:
        return 0
    indices: list[int] = []
    for index, token in enumerate(tokens):
        if is_content_word(token):
            indices.append(index)
        elif indices and token in classes.PREPOSITIONS:
            break
    thesaurus = load_thesaurus()
    verbs = [
        index
        for index in indices
        if _is_verb_form(tokens, index) and not (index and tokens[index] in thesaurus.objects)
    ]
    return (verbs or indices or [0])[-1]


class _PhraseParser:
    """Fills the fields of a Concept from the tokens on each side of the trigger at `index`."""

    def __init__(self, tokens: list[str], index: int, is_nominal: bool | None) -> None:
        self.thesaurus, self.tokens, self.index = load_thesaurus(), tokens, index
        self.is_nominal = self._check_nominal(is_nominal)
        self.core = {index: "predicate"}
        self.fields: dict[str, str] = {}
        self.lemma = ""

    def parse_concept(self) -> Concept:
        self._skip_catenative()
        polarity = self._read_polarity()
        self._skip_light_verb()
        self.lemma = self._lemmatize_trigger()
        predicate = self._read_nominal() if self.is_nominal else self._read_verb()
        predicate = self.thesaurus.find_root(predicate)
        if self.fields.get("theme") == "power" and predicate in POWER_OUTAGE_PREDICATES:
            predicate = "outage"
        return Concept(predicate, polarity, **self.fields)

    def _get_left_indices(self) -> list[int]:
        return list(range(max(self.index - MAX_CONTEXT_TOKENS, 0), self.index))

    def _get_right_indices(self) -> list[int]:
        return list(range(self.index + 1, len(self.tokens))[:MAX_CONTEXT_TOKENS])

    def _check_nominal(self, is_tagged_nominal: bool | None) -> bool:
        token = self.tokens[self.index]
        if self.tokens[self.index - 1 : self.index] == ["to"] and token in self.thesaurus.verbs:
            return False
        if is_tagged_nominal is False or _is_verb_form(self.tokens, self.index):
            return bool(is_tagged_nominal) and token in self.thesaurus.nouns
        return bool(is_tagged_nominal) or not self.thesaurus.is_adjective(token)

    def _find_catenative_polarity(self, index: int) -> str | None:
        """Return the polarity that the token gives to an infinitive after it, or None."""
        if index + 2 >= len(self.tokens) or self.tokens[index + 1] != "to":
            return None
        return classes.CATENATIVES.get(self.thesaurus.lemmatize_verb(self.tokens[index]))

    def _skip_catenative(self) -> None:
        """In "failed to close", move the trigger to "close"."""
        if self._find_catenative_polarity(self.index) is not None:
            self.index, self.is_nominal = self.index + 2, False
            self.core[self.index] = "predicate"

    def _read_polarity(self) -> str:
        markers = []
        for index in [*self._get_left_indices(), *self._get_right_indices()[:2]]:
            token = self.tokens[index]
            if index < self.index and (marker := self._find_catenative_polarity(index)) is not None:
                self.core[index + 1] = "polarity"
            elif token in classes.NEGATIONS and (index < self.index or token != "without"):
                marker = "not"
                if self.tokens[index + 1 : index + 2] == ["longer"]:
                    self.core[index + 1] = "polarity"
            elif token in classes.POLARITY_ADVERBS and not self._precedes_number(index):
                marker = classes.POLARITY_ADVERBS[token]
            else:
                continue
            self.core[index] = "polarity"
            markers.append(marker)
        return " ".join(filter(None, markers))

    def _precedes_number(self, index: int) -> bool:
        following = "".join(self.tokens[index + 1 : index + 2])
        return following[:1].isdigit() or following in classes.DETERMINERS

    def _skip_light_verb(self) -> None:
        """In "suffered a fracture" and "caught on fire", move the trigger to the object."""
        lemma = self.thesaurus.lemmatize_verb(self.tokens[self.index])
        if lemma in classes.LIGHT_VERBS or lemma == "catch":
            right = [i for i in self._get_right_indices() if self.tokens[i] != "on"]
            head = find_head(self.tokens, right)
            if head is not None and (lemma != "catch" or self.tokens[head] == "fire"):
                del self.core[self.index]
                self.index, self.is_nominal = head, True
                self.core[head] = "predicate"

    def _lemmatize_trigger(self) -> str:
        token = self.tokens[self.index]
        if self.is_nominal and (token in self.thesaurus.objects or not token.endswith("ing")):
            return self.thesaurus.lemmatize_noun(token)
        return self.thesaurus.lemmatize_verb(token)

    def _read_nominal(self) -> str:
        """Read a noun's modifiers and complement, and return the predicate."""
        quality_index = self._read_modifiers()
        right = self._get_right_indices()
        is_generic = self.thesaurus.find_root(self.lemma) in classes.GENERIC_PREDICATES
        theme_prepositions = ("of", "in", "to", "with") if is_generic else ("of",)
        if "theme" not in self.fields and right and self.tokens[right[0]] in theme_prepositions:
            head = find_head(self.tokens, right[1:])
            if head is not None and (is_generic or is_participant(self.tokens[head])):
                self._set_noun("theme", head)
                self.core[right[0]] = "theme"
        else:
            self._read_oblique(right)
        if quality_index is None:
            return self.lemma
        quality = self.thesaurus.find_equivalent(self.tokens[quality_index])
        verb = self.thesaurus.lemmatize_verb(quality)
        is_state = verb != quality or quality in classes.ESSENTIAL_QUALITIES
        if self.lemma in self.thesaurus.objects or (
            is_state and not self.thesaurus.is_event(self.lemma)
        ):
            self.core = {i: field for i, field in self.core.items() if field != "theme"}
            self.core[quality_index] = "predicate"
            self._set_noun("theme", self.index)
            self.is_nominal = False
            return verb  # "a broken ladder" is the concept of "the ladder broke"
        self.core[quality_index], self.fields["quality"] = "quality", quality
        return self.lemma

    def _read_modifiers(self) -> int | None:
        """Make a directly preceding noun the theme. Return the main adjective's index, or None."""
        quality_index = None
        for index in reversed(self._get_left_indices()):
            token = self.tokens[index]
            is_light_verb = self.thesaurus.lemmatize_verb(token) in classes.LIGHT_VERBS
            if not is_content_word(token) or is_light_verb or is_measure(self.tokens, index):
                break
            if token in ("left", "right"):
                continue
            if self.thesaurus.find_equivalent(token) in classes.ESSENTIAL_QUALITIES:
                return index
            if not self.thesaurus.is_adjective(token) and index == self.index - 1:
                self._set_noun("theme", index)
            elif self.thesaurus.is_adjective(token) and quality_index is None:
                quality_index = index
        return quality_index

    def _read_verb(self) -> str:
        """Read a verb's or adjective's subject, particle and objects, and return the predicate."""
        left, right = self._get_left_indices(), self._get_right_indices()
        is_passive = self._read_auxiliaries(left)
        predicate = self._read_particle(right)
        subject, direct_object = find_head(self.tokens, left), find_head(self.tokens, right)
        has_object = direct_object is not None and not is_passive and predicate != "fall"
        if subject is not None and predicate in classes.OCCURRENCE_VERBS and not has_object:
            noun = self.thesaurus.lemmatize_noun(self.tokens[subject])
            if noun in self.thesaurus.events:
                self.index, self.lemma, self.is_nominal = subject, noun, True
                self.core[subject] = "predicate"
                return self._read_nominal()
        if has_object:
            self._set_participant("theme", direct_object)
        elif subject is not None and self.tokens[subject] == "it":
            self._set_noun("theme", subject)  # keeps "it slipped" apart from "he slipped"
        self._set_participant("agent" if has_object else "theme", subject)
        self._read_oblique(right)
        return predicate

    def _read_auxiliaries(self, left: list[int]) -> bool:
        """Remove the verb group from the end of `left`. Return whether the verb is passive."""
        is_passive, is_progressive = False, self.tokens[self.index].endswith("ing")
        has_polarity = "polarity" in self.core.values()
        while left:
            token = self.tokens[left[-1]]
            is_auxiliary = token in classes.AUXILIARIES or token in classes.COPULAS
            if not (is_auxiliary or is_adverb(token) or token == "to" or left[-1] in self.core):
                break
            index = left.pop()
            is_passive |= token in classes.BE_FORMS and not is_progressive
            if token in classes.COPULAS or (is_auxiliary and has_polarity):
                self.core[index] = "predicate"
            elif is_auxiliary and is_passive:
                self.core[index] = "voice"
        return is_passive

    def _read_particle(self, right: list[int]) -> str:
        """Return the trigger's lemma with its particle, if any, which is removed from `right`."""
        if not right or (particle := self.tokens[right[0]]) not in classes.PARTICLES:
            return self.lemma
        phrasal_verb, following = f"{self.lemma}_{particle}", self.tokens[right[0] + 1 :][:1]
        has_object = find_head(self.tokens, right[1:]) is not None or following == ["of"]
        is_preposition = has_object and particle in ("on", "off", "in", "out", "over")
        if phrasal_verb in self.thesaurus.verbs:
            is_particle = not is_preposition or self.lemma in classes.SWITCHING_VERBS
        else:
            is_particle = not is_preposition and particle in classes.DIRECTIONAL_PARTICLES
        is_redundant = self.lemma in classes.MOTION_VERBS and particle not in ("up", "apart")
        if not is_particle or is_redundant:
            return self.lemma
        self.core[right.pop(0)] = "predicate"
        if following == ["of"]:
            self.core[right[0]] = "theme"
        return phrasal_verb

    def _read_oblique(self, right: list[int]) -> None:
        """Read the first prepositional phrase that names a thing."""
        for position, index in enumerate(right):
            token = self.tokens[index]
            if token in classes.CONJUNCTIONS or (token == "to" and self.lemma == "fall"):
                return
            if token not in classes.PREPOSITIONS or token == "of":
                continue
            rest, field = right[position + 1 :], "agent" if token == "by" else "oblique"
            has_of = bool(rest) and self.tokens[rest[0]] == "of"
            if self._set_participant(field, find_head(self.tokens, rest[has_of:])):
                self.core.update(dict.fromkeys([index, *rest[:has_of]], field))
                if field == "oblique":
                    self.fields["preposition"] = classes.PREPOSITION_CLASSES.get(token, token)
                return

    def _set_participant(self, field: str, index: int | None) -> bool:
        """Fill `field` if the token at `index` names a thing. Return whether it was filled."""
        if index is None or field in self.fields or not is_participant(self.tokens[index]):
            return False
        self._set_noun(field, index)
        return True

    def _set_noun(self, field: str, index: int) -> None:
        lemma = self.thesaurus.lemmatize_noun(self.tokens[index])
        self.fields[field], self.core[index] = self.thesaurus.find_equivalent(lemma), field
