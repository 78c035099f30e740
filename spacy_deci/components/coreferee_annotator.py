"""coreferee's annotator, with a ranker in place of its network, and without its repeated work.

This module depends on coreferee's internals, which is why its version is pinned.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

from coreferee.annotation import Annotator
from coreferee.data_model import Mention
from coreferee.lang.en.language_specific_rules import LanguageSpecificRulesAnalyzer
from coreferee.rules import RulesAnalyzerFactory
from spacy.parts_of_speech import PROPN
from spacy.tokens import Doc, Token

Ranker = Callable[[Token, list[Mention]], list[Mention]]
"""Orders the mentions that coreferee's rules allow a pronoun to refer to, likeliest first."""


MEMOIZED_METHODS = (
    *("is_independent_noun", "is_potential_anaphor", "get_propn_subtree"),
    *("is_potentially_referring_back_noun", "can_refer_to_name"),
)


class MemoizedRules(LanguageSpecificRulesAnalyzer):
    """The English rules for one Doc, with their results memoized by token."""

    maximum_anaphora_sentence_referential_distance = 2

    def __init__(self) -> None:
        self.__dict__.update(_load_word_lists())
        for name in MEMOIZED_METHODS:
            setattr(self, name, _memoize_by_token(getattr(self, name)))

    def can_refer_to_name(self, token: Token) -> bool:
        """Return whether a noun can refer to a name, as "the company" can."""
        is_listed = token.lemma_.lower() in self.reverse_entity_noun_dictionary
        return is_listed and self.is_potentially_definite(token)

    def is_potential_coreferring_noun_pair(self, referred: Token, referring: Token) -> bool:
        is_repeat = referred.lemma == referring.lemma or referred.lower == referring.lower
        if is_repeat or (referred.pos == PROPN and self.can_refer_to_name(referring)):
            return super().is_potential_coreferring_noun_pair(referred, referring)
        return False


class RankedAnnotator(Annotator):
    """Annotates one Doc."""

    def __init__(self, ranker: Ranker) -> None:
        self.ranker = ranker
        self.rules_analyzer = MemoizedRules()
        self.tendencies_analyzer = self
        self.thinc_ensemble = None
        self.nouns: dict[int, list[Token]] = defaultdict(list)

    def score(self, doc: Doc, ensemble: None) -> None:
        for token in doc:
            if self.rules_analyzer.is_independent_noun(token):
                for form in {token.lemma, token.lower}:
                    self.nouns[form].append(token)
            if self.rules_analyzer.is_potential_anaphor(token):
                state = token._.coref_chains
                if candidates := getattr(state, "temp_potential_referreds", None):
                    state.temp_potential_referreds = self.ranker(token, candidates)

    def temp_annotate_any_coreferring_noun_link(self, token: Token, *state: Any) -> None:
        """Run coreferee's scan of every earlier word only if some word could be the antecedent."""
        rules = self.rules_analyzer
        if not rules.is_independent_noun(token):
            return
        same_form_nouns = (*self.nouns[token.lemma], *self.nouns[token.lower])
        if rules.can_refer_to_name(token) or any(
            noun.i < token.i and rules.is_potential_coreferring_noun_pair(noun, token)
            for noun in same_form_nouns
        ):
            super().temp_annotate_any_coreferring_noun_link(token, *state)


def find_chains(doc: Doc, ranker: Ranker) -> list[list[int]]:
    """Return the head tokens of each chain's mentions, except coordinated ones.

    This leaves coreferee's intermediate data on `doc`, so pass a copy.
    """
    annotator = RankedAnnotator(ranker)
    annotator.rules_analyzer.initialize(doc)
    annotator.annotate(doc, used_in_training=True)  # which skips coreferee's cleanup
    return [
        [mention.root_index for mention in chain if len(mention.token_indexes) == 1]
        for chain in doc._.coref_chains.chains
    ]


def _memoize_by_token(function: Callable[[Token], Any]) -> Callable[[Token], Any]:
    results: dict[int, Any] = {}

    def get_result(token: Token) -> Any:
        if token.i not in results:
            results[token.i] = function(token)
        return results[token.i]

    return get_result


@cache
def _load_word_lists() -> dict[str, Any]:
    rules = RulesAnalyzerFactory.get_rules_analyzer(SimpleNamespace(meta={"lang": "en"}))
    return {
        name: frozenset(value) if isinstance(value, list) else value
        for name, value in vars(rules).items()
    }
