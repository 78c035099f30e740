"""Encodes a Doc window by window, reducing each layer's output as soon as it is computed."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc

from spacy_deci.doc.sentences import get_sentence_starts, pack_sentences

from .encoding import ATTENTION_SCALE, Encoding, get_event_candidate_mask
from .layers import EncoderLayers
from .pieces import split_word_pieces


class EncoderSettings(NamedTuple):
    """The settings of `encode_doc`.

    window: The maximum number of word pieces in one pass.
    vector_layers: The layers whose vectors are stored.
    thin_layers: The number of top layers that update only the event candidates.
    """

    window: int
    vector_layers: Sequence[int]
    thin_layers: int


def encode_doc(
    doc: Doc, tokenizer: Any, layers: EncoderLayers, settings: EncoderSettings
) -> Encoding:
    """Pack the sentences of `doc` into windows, and encode each window separately."""
    pieces = split_word_pieces(doc, tokenizer)
    piece_counts = np.array([len(ids) for ids in pieces], dtype=np.int64)
    is_candidate = get_event_candidate_mask(doc)
    has_attention = is_candidate.copy()
    has_attention[[event.root.i for event in doc.spans.get("events", []) if len(event)]] = True
    has_attention &= piece_counts > 0
    windows = list(pack_sentences(get_sentence_starts(doc), piece_counts, settings.window - 2))

    config = layers.transformer.config
    pair_count = sum(int(has_attention[start:end].sum()) ** 2 for start, end in windows)
    encoding = Encoding(
        np.zeros((len(doc), len(settings.vector_layers), config.hidden_size), np.float16),
        np.zeros((pair_count, config.num_hidden_layers * config.num_attention_heads), np.uint8),
        *np.full((3, len(doc)), -1),
    )
    offset = 0
    for window_index, (start, end) in enumerate(windows):
        tokens = slice(start, end)
        ids = [tokenizer.cls_token_id, *chain(*pieces[tokens]), tokenizer.sep_token_id]
        encoding.vectors[tokens], attention = _encode_window(
            layers, ids, piece_counts[tokens], is_candidate[tokens], has_attention[tokens], settings
        )
        encoding.attention[offset : offset + len(attention)] = attention
        words = start + np.flatnonzero(has_attention[tokens])
        encoding.window[words] = window_index
        encoding.column[words] = np.arange(len(words))
        encoding.row[words] = offset + len(words) * np.arange(len(words))
        offset += len(attention)
    return encoding


def _encode_window(
    layers: EncoderLayers,
    ids: list[int],
    piece_counts: np.ndarray,
    is_candidate: np.ndarray,
    has_attention: np.ndarray,
    settings: EncoderSettings,
) -> tuple[np.ndarray, np.ndarray]:
    """Return a window's token vectors, and the attention between the `has_attention` tokens.

    The thin layers depend on `is_candidate` only, so that gold events never change a vector.
    """
    device = layers.transformer.device
    starts = np.cumsum(piece_counts) - piece_counts
    first_pieces = torch.as_tensor(1 + starts[has_attention], device=device)
    cells = (first_pieces[:, None] * len(ids) + first_pieces).flatten()
    text_pieces = torch.arange(1, len(ids) - 1, device=device)
    bag_offsets = torch.as_tensor(starts, device=device)
    thin_pieces = text_pieces[torch.as_tensor(is_candidate.repeat(piece_counts), device=device)]
    vectors, weights = [], []
    outputs = layers(torch.tensor(ids, device=device), thin_pieces, settings.thin_layers)
    for depth, (attention, states) in enumerate(outputs):
        if attention is not None:
            weights.append(attention.flatten(1).index_select(1, cells))
        if depth in settings.vector_layers:
            vectors.append(
                torch.nn.functional.embedding_bag(text_pieces, states, bag_offsets, mode="mean")
            )
    quantized = torch.cat(weights).log_().mul_(-ATTENTION_SCALE).round_().clamp_(0, 255).byte()
    return torch.stack(vectors, 1).half().cpu().numpy(), quantized.T.contiguous().cpu().numpy()
