"""Loading spaCy's English pipeline, which provides tags, lemmas and the dependency parse."""

lazy import spacy
lazy from spacy.language import Language

from .errors import DeciError

PARSER, PARSER_VERSION = "en_core_web_sm", "3.8.0"


def load_parser() -> Language:
    """Load a new instance of PARSER, without its entity recognizer."""
    if not spacy.util.is_package(PARSER):
        raise DeciError(f"The parser {PARSER} is not installed. Run `deci install` first.")
    return spacy.load(PARSER, exclude=["ner"])
