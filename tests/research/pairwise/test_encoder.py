import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from spacy_deci.doc.sentences import pack_sentences
from spacy_deci.models.int8 import Int8Linear, supports_int8
from spacy_deci.research.pairwise.encoder.encoding import (
    ATTENTION_SCALE,
    get_encoding,
    get_event_candidate_mask,
)
from spacy_deci.research.pairwise.encoder.pieces import split_word_pieces
from spacy_deci.util.hub import fetch_model

from ...helpers import STORY

needs_int8 = pytest.mark.skipif(not supports_int8(torch.device("cpu")), reason="int8 needs x86")


def make_stage(encoder, **settings):
    config = {"encoder": str(encoder), "depth": 2, "vector_layers": [0, 2], **settings}
    stage = spacy.blank("en").add_pipe("frozen_transformer", config=config)
    stage.initialize(list)
    return stage


def test_encoding_matches_transformers_forward_pass(tiny_encoder, parser):
    doc = make_stage(tiny_encoder, int8=False, window=512)(parser(STORY))
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    pieces = split_word_pieces(doc, tokenizer)
    ids = [tokenizer.cls_token_id, *(i for word in pieces for i in word), tokenizer.sep_token_id]
    model = AutoModel.from_pretrained(tiny_encoder, attn_implementation="eager")
    with torch.no_grad():
        expected = model(torch.tensor([ids]), output_attentions=True)
    starts = np.cumsum([1, *map(len, pieces)])

    encoding = get_encoding(doc)
    for i in range(len(doc)):
        mean = expected.last_hidden_state[0, starts[i] : starts[i + 1]].mean(0)
        np.testing.assert_allclose(encoding.vectors[i, -1], mean, atol=0.01)
    tokens = np.flatnonzero(get_event_candidate_mask(doc))
    log_attention = (
        torch.cat(expected.attentions, 1)[0].log().numpy()[:, starts[tokens]][:, :, starts[tokens]]
    )
    cells, attention = encoding.get_pair_attention(tokens)
    expected_attention = (
        np.concatenate([log_attention, log_attention.transpose(0, 2, 1)]).reshape(8, -1)[:, cells].T
    )
    assert len(cells) == len(tokens) ** 2
    np.testing.assert_allclose(
        attention, np.minimum(-ATTENTION_SCALE * expected_attention, 255), atol=0.51
    )


def test_small_windows_encode_every_token(tiny_encoder, parser):
    encoding = get_encoding(make_stage(tiny_encoder, window=16)(parser(STORY)))
    assert encoding.vectors.any((1, 2)).all()
    assert encoding.window.max() > 5


@needs_int8
def test_int8_linear_approximates_float_independently_per_token():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(48, 256), torch.randn(48), torch.randn(20, 256)
    inputs[:, 7] *= 200
    layer = Int8Linear(weight, bias, sample=inputs[:5])
    error = layer(inputs) - torch.nn.functional.linear(inputs, weight, bias)
    assert error.std() < 0.03 * 256**0.5
    torch.testing.assert_close(
        layer(torch.cat([inputs, 1000 * inputs]))[:20], layer(inputs), atol=1e-3, rtol=0
    )


def test_word_pieces_ignore_line_wraps_and_quote_style(parser):
    tokenizer = AutoTokenizer.from_pretrained(fetch_model("roberta-base"))
    plain_pieces, wrapped_pieces = (
        [piece for word in split_word_pieces(parser.make_doc(text), tokenizer) for piece in word]
        for text in ['The dam\'s wall "failed" today', "The dam’s\r\nwall  “failed”\ntoday"]
    )
    assert plain_pieces == wrapped_pieces


@pytest.mark.parametrize(
    "settings", [{"vector_layers": [3]}, {"window": 600}, {"depth": 3}, {"thin_layers": 3}]
)
def test_invalid_settings_raise_error(tiny_encoder, settings):
    with pytest.raises(ValueError, match="Expected"):
        make_stage(tiny_encoder, **settings)


@given(st.lists(st.lists(st.integers(0, 8), min_size=1, max_size=12)), st.integers(8, 40))
def test_packing_covers_all_tokens_and_splits_only_long_sentences(sentences, limit):
    sizes = np.array([size for sentence in sentences for size in sentence], dtype=int)
    starts = np.cumsum([0, *map(len, sentences)])
    windows = list(pack_sentences(starts, sizes, limit))
    assert [i for start, end in windows for i in range(start, end)] == list(range(len(sizes)))
    for start, end in windows:
        assert sizes[start:end].sum() <= limit
        assert end in starts or sum(sentences[starts.searchsorted(end) - 1]) > limit


@pytest.mark.parametrize("text", [STORY, "And so, of it."])
def test_thin_layer_updates_only_event_candidates(tiny_encoder, parser, text):
    settings = {"int8": False, "vector_layers": [1, 2]}
    full, thin = (
        get_encoding(make_stage(tiny_encoder, thin_layers=count, **settings)(parser(text)))
        for count in (0, 1)
    )
    expected = full.vectors[
        np.arange(len(full.vectors)), get_event_candidate_mask(parser(text)) * 1
    ]
    np.testing.assert_allclose(thin.vectors[:, 1], expected, atol=0.01)
    np.testing.assert_array_equal(thin.attention, full.attention)


def test_pipe_matches_single_doc_calls(tiny_encoder, parser):
    stage, texts = make_stage(tiny_encoder, window=32), [STORY, "", "It rained.", STORY * 9]
    for text, doc in zip(texts, stage.pipe(map(parser, texts)), strict=True):
        for actual, expected in zip(
            get_encoding(doc), get_encoding(stage(parser(text))), strict=True
        ):
            np.testing.assert_allclose(actual.astype(float), expected, atol=0.01)
