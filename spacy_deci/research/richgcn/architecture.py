"""The registered architecture of the RichGCN paper's model."""

from collections.abc import Mapping, Sequence

from thinc.api import Model

from ..pairwise.components.architectures import wrap_pairwise_module
from ..pairwise.models.gcn import INITIAL_Q, validate_ablation_parts
from .paper_model import PaperModule


def build_paper_rich_gcn(
    tok2vec: Model,
    width: int = 128,
    gcn_depth: int = 2,
    alpha: float = 0.5,
    gamma: float = 0.2,
    dropout: float = 0.0,
    without: Sequence[str] = (),
    initial_q: Mapping[str, float] = INITIAL_Q,
) -> Model:
    """Build the model. `tok2vec` is a listener that backpropagates to the encoder."""
    validate_ablation_parts([*without, *initial_q])
    q = {**INITIAL_Q, **initial_q}
    graph = {"gcn_depth": gcn_depth, "alpha": alpha, "gamma": gamma, "without": list(without)}
    model = wrap_pairwise_module(PaperModule, width=width, dropout=dropout, initial_q=q, **graph)
    model.attrs.update(compute_loss=PaperModule.compute_loss, graph_only=True)
    model.layers.append(tok2vec)
    model.set_ref("tok2vec", tok2vec)
    return model
