import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer, RobertaConfig, RobertaModel

from spacy_deci.features.pieces import Pieces, PieceTokenizer
from spacy_deci.models.batch import Feature, WordBatch
from spacy_deci.models.encoder import PackedEncoder, encode_words
from spacy_deci.models.encoder_weights import EncoderWeights
from spacy_deci.models.graph_network import EDGE_KINDS, GraphNetwork, build_edges
from spacy_deci.models.quantization import dequantize_weights, quantize_weights


def make_features():
    features = torch.zeros((1, 4, len(Feature)), dtype=torch.int32)
    features[0, :, Feature.HEAD_OFFSET] = torch.tensor([1, 0, 0, -1])
    features[0, :, Feature.SENTENCE] = torch.tensor([1, 1, 2, 2])
    features[0, :, Feature.ENTITY_CHAIN] = torch.tensor([1, 0, 1, 0])
    features[0, :, Feature.SENSE] = torch.tensor([0, 7, 0, 9])
    features[0, :, Feature.HYPERNYM] = torch.tensor([0, 9, 0, 0])
    return features


def test_edges_of_each_kind():
    edges = dict(zip(EDGE_KINDS, build_edges(make_features())[0], strict=True))
    pairs = {kind: matrix.nonzero().tolist() for kind, matrix in edges.items()}
    assert pairs["head"] == [[0, 1], [3, 2]]
    assert pairs["dependent"] == [[1, 0], [2, 3]]
    assert pairs["coreference"] == [[0, 2], [2, 0]]
    assert pairs["wordnet"] == [[1, 3], [3, 1]]
    assert (len(pairs["sentence"]), len(pairs["self"])) == (8, 4)


@pytest.mark.parametrize(
    ("group", "column"),
    [
        ("dependency", Feature.HEAD_OFFSET),
        ("dependency", Feature.DEPENDENCY),
        ("sentence", Feature.SENTENCE),
        ("coreference", Feature.ENTITY_CHAIN),
        ("wordnet", Feature.HYPERNYM),
    ],
)
def test_gcn_starts_at_zero_and_reads_a_feature_unless_ablated(group, column):
    torch.manual_seed(0)
    words = WordBatch(torch.randn(1, 4, 8), torch.ones(1, 4, dtype=torch.bool))
    features, changed = make_features(), make_features()
    changed[..., column] = torch.tensor([0, 0, 1, 0])
    for without in ((), (group,)):
        gcn = GraphNetwork(input_width=8, width=16, depth=2, without=without)
        assert not gcn(words, features, 0.0).any()
        torch.nn.init.normal_(gcn.output.weight)
        is_same = torch.equal(gcn(words, features, 0.0), gcn(words, changed, 0.0))
        assert is_same == bool(without)


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_packed_encoder_matches_transformers(tiny_encoder, model_type):
    model = AutoModel.from_pretrained(tiny_encoder)
    if model_type == "roberta":
        sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
        model = RobertaModel(RobertaConfig(vocab_size=64, num_hidden_layers=2, **sizes)).eval()
    tokenizer = PieceTokenizer(AutoTokenizer.from_pretrained(tiny_encoder))
    batch = tokenizer.collate(
        [Pieces(np.arange(5, 30), np.full(5, 5)), Pieces(np.array([7, 8, 9]), np.array([1, 2]))]
    )
    is_word = batch.first_pieces > 0
    expected = encode_words(model, batch)[is_word]
    weights = EncoderWeights(model.config)
    weights.load_state_dict(model.state_dict())
    for module in (model, weights):
        assert torch.allclose(PackedEncoder(module)(batch)[is_word], expected, atol=1e-4)


def test_quantized_weights_are_small_and_close():
    weights = {"large": torch.randn(500, 256), "small": torch.randn(4, 64)}
    stored = quantize_weights(weights)
    restored = dequantize_weights(stored)
    assert stored["large"].dtype == torch.int8
    assert restored.keys() == weights.keys()
    assert torch.equal(restored["small"], weights["small"])
    assert torch.allclose(restored["large"], weights["large"], atol=0.03)
