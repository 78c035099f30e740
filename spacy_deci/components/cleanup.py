"""The `cleanup` stage, which removes the earlier stages' working data from a Doc."""

import numpy as np
from spacy.tokens import Doc

from ..doc.storage import write_block
from ..features.encoding import ENCODING_BLOCK
from ..features.words import NORMALIZED_BLOCK
from .event_spans import DETECTED_BLOCK


def remove_working_data(doc: Doc) -> Doc:
    doc.tensor = np.zeros((0,), dtype=np.float32)
    for name in (ENCODING_BLOCK, NORMALIZED_BLOCK, DETECTED_BLOCK):
        write_block(doc, name, None)
    return doc
