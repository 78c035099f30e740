"""Run by test_wordnet.py in the environment that has spacy-wordnet and its old NLTK."""

import json
import pickle
import sys
from types import SimpleNamespace

import nltk
import spacy
import spacy_wordnet.wordnet_annotator  # noqa: F401
from spacy.tokens import Doc


def describe(doc):
    return [doc._.word_senses, len(doc._.causal_links)]


if __name__ == "__main__":
    text = sys.argv[1]
    nlp = spacy.load("en_deci")
    nlp.add_pipe("spacy_wordnet", before="word_senses")
    doc = nlp(text)
    results = {
        "nltk": nltk.__version__,
        "domains": doc[7]._.wordnet.wordnet_domains(),
        "direct": describe(doc),
        "bytes": describe(Doc(nlp.vocab).from_bytes(doc.to_bytes())),
        "pickle": describe(pickle.loads(pickle.dumps(doc))),
        "processes": describe(list(nlp.pipe([text, text], n_process=2, batch_size=1))[1]),
    }
    nlp.get_pipe("spacy_wordnet")(doc)
    later_senses = doc[2]._.wordnet.synsets()[1:]
    doc[2]._.wordnet = SimpleNamespace(synsets=lambda: later_senses)
    results["narrowed"] = nlp.get_pipe("word_senses")(doc)._.word_senses[2]
    print(json.dumps(results))
