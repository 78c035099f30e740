"""The binary features of section 4, represented as strings."""

from collections.abc import Iterator

from spacy.tokens import Token

from spacy_deci.features.wordnet.lexicon import load_lexicon

from .keywords import KeywordScores

TASK_KEYWORDS = {"temporal": ("before", "after"), "causal": ("because",)}
PERCENTILES = range(10, 100, 10)
DIFFERENCES = range(-3, 4)

VERB_PHRASE_RELATIONS = ("aux", "auxpass", "aux:pass", "neg", "prt", "compound:prt", "xcomp")
"""The dependency labels that form the paper's verb phrases, such as "began to trade"."""

MAX_CONTEXT_LENGTH = 50
"""The maximum number of words before, between and after the events that become features."""


def extract_syntactic_features(first: Token, second: Token) -> Iterator[str]:
    """Yield the features of the verbs, their verb phrases, their path and their context words."""
    for side, event in (("1", first), ("2", second)):
        yield from _get_token_features(f"event{side}", event)
        for token in _get_verb_phrase(event):
            yield from _get_token_features(f"phrase{side}", token)
    yield from _extract_path_features(first, second)
    doc, start, end = first.doc, first.i, second.i + 1
    while start > max(first.i - MAX_CONTEXT_LENGTH, 0) and not doc[start].is_sent_start:
        start -= 1
    while end < min(second.i + 1 + MAX_CONTEXT_LENGTH, len(doc)) and not doc[end].is_sent_start:
        end += 1
    for name, words in (
        ("before", doc[start : first.i]),
        ("between", doc[max(first.i + 1, second.i - MAX_CONTEXT_LENGTH) : second.i]),
        ("after", doc[second.i + 1 : end]),
    ):
        yield from (f"{name}={word.lower_}" for word in words if not word.is_space)


def extract_semantic_features(
    first: Token, second: Token, task: str, keywords: KeywordScores
) -> Iterator[str]:
    """Yield the WordNet features of the verbs, and the keyword score features of `task`."""
    lexicon = load_lexicon()
    for side, event in (("1", first), ("2", second)):
        if sense := lexicon.get_first_sense(event.lemma_, "v"):
            yield from (f"root{side}={root}" for root in lexicon.get_root_senses(sense))
            yield f"file{side}={lexicon.get_lexnames(lexicon.get_sense_ids([sense]))[0]}"
    for keyword in TASK_KEYWORDS[task]:
        scores = [keywords.get_score(keyword, event.text) for event in (first, second)]
        for side, score in zip("12", scores, strict=True):
            percentile = -1 if score is None else keywords.get_percentile(keyword, score)
            yield from (
                f"{keyword}{side}>={bound}%" for bound in (0, *PERCENTILES) if percentile >= bound
            )
        if scores[0] is not None and scores[1] is not None:
            yield from (
                f"{keyword}1-2>={bound}" for bound in DIFFERENCES if scores[0] - scores[1] >= bound
            )


def _get_token_features(name: str, token: Token) -> tuple[str, ...]:
    return f"{name}.word={token.lower_}", f"{name}.lemma={token.lemma_}", f"{name}.tag={token.tag_}"


def _get_verb_phrase(verb: Token) -> list[Token]:
    phrase = [verb]
    for token in phrase:
        phrase.extend(child for child in token.children if child.dep_ in VERB_PHRASE_RELATIONS)
    return phrase


def _extract_path_features(first: Token, second: Token) -> Iterator[str]:
    """Yield the dependency path's upward part, common ancestor and downward part."""
    up, down = [first], [second]
    while up[-1] != down[-1]:
        # Extend the branch whose last token is not an ancestor of the other's.
        branch = down if up[-1].is_ancestor(down[-1]) else up
        if branch[-1].head == branch[-1]:
            yield "path=none"
            return
        branch.append(branch[-1].head)
    yield "up=" + ">".join(f"{token.tag_}:{token.dep_}" for token in up[:-1])
    yield f"ancestor={up[-1].tag_}:{up[-1].dep_}"
    yield "down=" + "<".join(f"{token.tag_}:{token.dep_}" for token in reversed(down[:-1]))
