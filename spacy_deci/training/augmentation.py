"""Training data derived from other training data.

Real text seldom denies or supposes a cause, and has few of the rarer constructions. The generated
sentences have no labels: a teacher model labels them, so a rewrite need not have a known meaning.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from spacy.tokens import Doc, Span, Token
from spacy.training import Example

from ..doc.gold import project_span

MAX_SENTENCE_LENGTH = 40

SPEAKERS = (
    *("Investigators", "Officials", "The doctors", "The engineers", "We", "They", "Analysts"),
    *("The company", "The report", "Police", "The team", "Her lawyer", "The inquiry", "Critics"),
)
FRAMES = (
    *("{speaker} denied that {clause}.", "{speaker} found no evidence that {clause}."),
    *("{speaker} rejected the claim that {clause}.", "{speaker} did not believe that {clause}."),
    *("{speaker} ruled out that {clause}.", "{speaker} could not show that {clause}."),
    *("There is no sign that {clause}.", "It is not true that {clause}."),
    *("Nothing suggests that {clause}.", "It is unlikely that {clause}."),
    *("{speaker} asked whether {clause}.", "It is not known whether {clause}."),
    *("{speaker} will examine if {clause}.", "If {clause}, we would know."),
    *("{speaker} feared that {clause}.", "{speaker} warned that {clause}."),
    *("{speaker} confirmed that {clause}.", "There is no doubt that {clause}."),
    *("{speaker} found that {clause}.", "{speaker} did not deny that {clause}."),
    *("{speaker} suspected that {clause}.", "It appears that {clause}."),
    *("{speaker} said {clause}.", "Nobody noticed that {clause}."),
)
MODALS = ("could", "would", "will", "might", "may", "can", "should", "will not", "cannot")


def generate_sentences(examples: Sequence[Example], count: int, random: Random) -> Iterator[str]:
    """Yield rewrites of the examples' short sentences that hold a link.

    examples: Tagged and parsed Docs with gold links. A model-written one is sampled more often.
    """
    sentences: list[tuple[Span, list[Span]]] = []
    weights: list[int] = []
    phrases: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for example in examples:
        reference = example.reference
        by_sentence: dict[Span, list[Span]] = defaultdict(list)
        for link in [*(reference._.causal_links or ()), *(reference._.nonfactual_links or ())]:
            ends = [
                project_span(x, example.predicted) for x in (link.cause_phrase, link.effect_phrase)
            ]
            for end in ends:
                phrases[_classify_phrase(end)].append(_lowercase_initial(end))
            if ends[0].sent == ends[1].sent and len(ends[0].sent) <= MAX_SENTENCE_LENGTH:
                by_sentence[ends[0].sent] += ends
        sentences += by_sentence.items()
        weights += [4 if len(reference) <= MAX_SENTENCE_LENGTH else 1] * len(by_sentence)
    for sentence, ends in random.choices(sentences, weights, k=count):
        words = [token.text_with_ws for token in sentence]
        words[0] = _lowercase_initial(sentence[:1]) + sentence[0].whitespace_
        operation = random.random()
        if operation < 0.3 and (verbs := [x for x in sentence if x.tag_ in ("VBD", "VBZ", "VBP")]):
            verb = sentence.root if sentence.root in verbs else random.choice(verbs)
            words[verb.i - sentence.start] = _change_modality(verb, random) + verb.whitespace_
        for end in ends:
            start, stop = end.start - sentence.start, end.end - sentence.start
            if random.random() < (0.5 if operation > 0.55 else 0.15) and all(words[start:stop]):
                phrase = random.choice(phrases[_classify_phrase(end)]) + end[-1].whitespace_
                words[start:stop] = [phrase] + [""] * (len(end) - 1)
        text = "".join(words).strip()
        if 0.3 <= operation < 0.55:
            frame = random.choice(FRAMES)
            text = frame.format(speaker=random.choice(SPEAKERS), clause=text.rstrip("."))
        yield text.rstrip(".") if random.random() < 0.1 else text[:1].upper() + text[1:]


def _classify_phrase(phrase: Span) -> tuple[str, ...]:
    """Return a key that phrases share if one can stand in for the other."""
    return phrase.root.tag_, "verb" if phrase[0].pos_ in ("VERB", "AUX") else "other"


def _lowercase_initial(span: Span) -> str:
    text = span.text
    return text if span[0].pos_ == "PROPN" or span[0].is_upper else text[:1].lower() + text[1:]


def _change_modality(verb: Token, random: Random) -> str:
    """Return a finite verb negated, or with a modal or an adverb."""
    choice = random.random()
    if choice < 0.15:
        return f"{random.choice(('probably', 'never', 'apparently', 'also'))} {verb.lower_}"
    if choice < 0.6:
        return f"{random.choice(MODALS)} {verb.lemma_}"
    negation = random.choice((" not", " not", "n't"))
    if verb.pos_ == "AUX":
        return verb.lower_ + negation
    return f"{ {'VBD': 'did', 'VBZ': 'does', 'VBP': 'do'}[verb.tag_] }{negation} {verb.lemma_}"


def join_unrelated(
    docs: Sequence[Doc], random: Random, *, share: float, max_size: int = 3
) -> list[Doc]:
    """Join gold Docs at random, so that a model learns to link nothing across unrelated text.

    docs: Docs with the same kinds of annotation.
    share: The share of the returned Docs that are joined, each from 2 to `max_size` Docs.
    """
    remaining, joined = random.sample(docs, len(docs)), []
    while remaining:
        size = random.randint(2, max_size) if random.random() < share else 1
        group, parts = [remaining.pop() for _ in remaining[:size]], []
        for doc in group:
            parts.append(doc)
            if doc is not group[-1] and (doc[-1].text != "." or random.random() < 0.6):
                parts.append(Doc(doc.vocab, words=["\n\n"], spaces=[False]))
        joined.append(Doc.from_docs(parts) if len(parts) > 1 else parts[0])
    return joined
