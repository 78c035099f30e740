"""The `word_senses` stage: each word's most frequent WordNet sense for its part of speech."""

from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token

from ..features.wordnet.lexicon import load_lexicon
from .requirements import check_requirements

WORDNET_POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


class WordSenses(Pipe):
    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        check_requirements(doc, self.name, "word_senses")
        doc._.word_senses = [_choose_sense(token) for token in doc]
        return doc


def _choose_sense(token: Token) -> str | None:
    candidates = _wrap_candidates(token)
    pos = WORDNET_POS.get(token.pos_)
    if pos is None:
        return None
    lexicon = load_lexicon()
    sense = lexicon.get_first_sense(token.lemma_, pos) or lexicon.get_first_sense(token.text, pos)
    if candidates is None:
        return sense
    names = [synset.name() for synset in candidates.synsets()]
    return sense if sense in names else next(iter(names), None)


class _CandidatesProxy(dict[str, Any]):
    """A proxy for spacy-wordnet's candidates, which msgpack and pickle can't serialise. It is
    serialised as an empty dict."""

    def __init__(self, candidates: Any) -> None:
        self._candidates = candidates

    def __getattr__(self, name: str) -> Any:
        return getattr(self._candidates, name)

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()


def _wrap_candidates(token: Token) -> Any:
    """Replace the value of `token._.wordnet` with a proxy and return it, or None if it is unset."""
    key: Any = ("._.", "wordnet", token.idx, None)
    user_data = token.doc.user_data
    if user_data.get(key) and not isinstance(user_data[key], _CandidatesProxy):
        user_data[key] = _CandidatesProxy(user_data[key])
    return user_data.get(key) or None
