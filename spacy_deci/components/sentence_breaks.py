"""The `sentence_breaks` stage: a blank line ends a sentence, so that a headline stands alone."""

from spacy.tokens import Doc


def break_at_blank_lines(doc: Doc) -> Doc:
    if not doc.has_annotation("DEP"):
        for token in doc[1:-1]:
            if token.is_space and token.text.count("\n") > 1:
                token.is_sent_start = False
                token.nbor().is_sent_start = True
    return doc
