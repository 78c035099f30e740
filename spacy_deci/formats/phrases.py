"""The phrase of an event that has no stored one, from the parse: "hundreds of homes collapsed"."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Span, Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
VERBS = ("VERB", "AUX")
VERB_PARTICLES = ("neg", "prt", "aux", "auxpass", "expl")
MODIFIERS = ("compound", "amod", "nummod", "nmod", "poss", "quantmod", "case", "advmod", "npadvmod")
ARTICLES = ("a", "an", "the")
CLAUSE_BOUNDARIES = (*VERBS, "CCONJ", "SCONJ", "PUNCT")
NEGATIONS = ("no", "none", "nothing", "nobody", "neither", "not", "n't", "never")

MAX_WORDS = 12
MAX_TOKENS = 4 * MAX_WORDS
"""The limit with white space tokens included, which bounds the work for one event."""
MAX_DEPTH = 3


def find_phrase(event: Span) -> Span:
    """Return a contiguous Span that contains `event` and the participants next to it. Without a
    parse, return `event`."""
    if not event.root.dep:
        return event
    phrase = event
    for constituent in _find_constituents(event.root):
        phrase = _extend_phrase(phrase, constituent)
    return phrase


def _extend_phrase(phrase: Span, constituent: Sequence[Token]) -> Span:
    """Extend `phrase` over `constituent`, unless that exceeds MAX_WORDS or crosses a clause
    boundary. A negation may cross one, because omitting it would reverse the meaning."""
    doc, indices = phrase.doc, [token.i for token in constituent if token.pos_ != "SPACE"]
    if not indices:
        return phrase
    start, end = min(indices), max(indices) + 1
    extended = doc[min(start, phrase.start) : max(end, phrase.end)]
    if len(extended) > MAX_TOKENS or sum(t.pos_ != "SPACE" for t in extended) > MAX_WORDS:
        return phrase
    gap = doc[end : phrase.start] if end <= phrase.start else doc[phrase.end : start]
    has_boundary = any(t.pos_ in CLAUSE_BOUNDARIES and t.tag_ != "HYPH" for t in gap)
    is_negated = any(token.lower_ in NEGATIONS for token in constituent)
    return extended if is_negated or not has_boundary else phrase


def _find_constituents(head: Token) -> Iterator[list[Token]]:
    """Yield the groups of tokens that describe the event at `head`, the most important first."""
    complement: Token | None
    is_verb = head.pos_ in VERBS and head.dep_ not in ("amod", "compound")
    if head.dep_ in ("acomp", "attr", "advmod") and head.head.pos_ in VERBS:
        verb, complement = head.head, head
    elif is_verb or _find_child(head, *SUBJECTS):
        verb, complement = head, _find_child(head, "dobj", "acomp", "attr", "oprd")
    else:
        yield from _find_noun_phrases(head.head if head.dep_ == "amod" else head)
        return
    yield [verb, *(t for t in verb.children if t.dep_ in VERB_PARTICLES and t.tag_ != "TO")]
    subject = _find_child(verb, *SUBJECTS)
    if verb.dep_ == "acl" or (verb.dep_ == "relcl" and subject and subject.tag_ in ("WDT", "WP")):
        subject = verb.head
    if subject and subject.i < verb.i and subject.pos_ not in VERBS:
        yield from _find_noun_phrases(subject)
    if complement:
        yield from _find_noun_phrases(complement)
    elif inner := _find_child(verb, "xcomp"):
        yield [inner, *(token for token in inner.children if token.dep_ in VERB_PARTICLES)]
        if direct_object := _find_child(inner, "dobj"):
            yield from _find_noun_phrases(direct_object)


def _find_noun_phrases(noun: Token) -> Iterator[list[Token]]:
    """Yield the noun with its direct modifiers, and then with the nested ones too."""
    return (_collect_modifiers(noun, depth) for depth in (1, MAX_DEPTH))


def _collect_modifiers(noun: Token, depth: int) -> list[Token]:
    tokens = [noun]
    for token in noun.children if depth else ():
        is_left = token.i < noun.i
        is_number = token.dep_ == "nummod" and token.i == noun.i + 1
        if is_number or (is_left and token.dep_ in ("det", "neg") and token.lower_ not in ARTICLES):
            tokens.append(token)
        elif token.dep_ == "case" or (is_left and token.dep_ in MODIFIERS):
            tokens += _collect_modifiers(token, depth - 1)
        elif token.lower_ == "of" and (inner := _find_child(token, "pobj")):
            tokens += [token, *_collect_modifiers(inner, depth - 1)]
    return tokens


def _find_child(head: Token, *relations: str) -> Token | None:
    return next((t for t in head.children if t.dep_ in relations and not t.is_space), None)
