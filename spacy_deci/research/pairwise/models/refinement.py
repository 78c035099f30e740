"""The second pass, which pools the first pass's outputs over coreferent mentions."""

import torch
from torch import Tensor, nn

SHARED_WIDTH = 16
LINK_FEATURE_COUNT = 10


class Refinement(nn.Module):
    """Rescores the pairs from the first pass's states and probabilities.

    sources: The number of schemes whose first-pass probabilities are inputs.
    """

    def __init__(self, *, width: int, schemes: int, sources: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, SHARED_WIDTH)
        self.own = nn.Linear(width, width)
        self.shared = nn.Linear(2 * SHARED_WIDTH + 2 * LINK_FEATURE_COUNT * sources + 4, width)
        self.output = nn.Sequential(nn.GELU(), nn.Linear(width, 2 * schemes))
        nn.init.constant_(self.output[1].bias, -1.5)  # type: ignore[arg-type]

    def forward(
        self, states: Tensor, links: Tensor, coreference: Tensor, within_sentence: Tensor
    ) -> Tensor:
        """Return the logit of "row causes column" for each scheme, (n, n, schemes).

        states: (n, n, width) The first pass's pair states.
        links: (n, n, sources) The first pass's probabilities.
        coreference: (n, n) Probabilities, with ones on the diagonal.
        within_sentence: (n, n) 1 for two mentions in one sentence.
        """

        def sum_over_chains(values: Tensor) -> Tensor:
            """Return C X C^T: the (..., n, n) `values` summed over both events' mentions."""
            return coreference @ values @ coreference.T

        chain_sizes = coreference.sum(1)
        pair_counts, cooccurrences = (
            chain_sizes[:, None] * chain_sizes,
            sum_over_chains(within_sentence),
        )
        narrow_states, probabilities = self.narrow(states).permute(2, 0, 1), links.permute(2, 0, 1)
        total, within_total = (
            sum_over_chains(probabilities),
            sum_over_chains(probabilities * within_sentence),
        )
        mean = total / pair_counts
        link_features = torch.cat(
            [
                *(
                    probabilities,
                    mean,
                    total.log1p(),
                    within_total.log1p(),
                    within_total / (cooccurrences + 0.1),
                ),
                *((mean @ mean).log1p(), (mean @ mean.mT).log1p(), (mean.mT @ mean).log1p()),
                probabilities.sum(2, keepdim=True).log1p().expand_as(probabilities),
                probabilities.sum(1, keepdim=True).log1p().expand_as(probabilities),
            ]
        )
        log_sizes = chain_sizes.log().expand_as(pair_counts)
        shared_features = torch.cat(
            [
                *(
                    sum_over_chains(narrow_states) / pair_counts,
                    sum_over_chains(narrow_states * within_sentence) / (cooccurrences + 0.1),
                ),
                *(2 * link_features, 2 * link_features.mT),
                torch.stack([coreference, cooccurrences.log1p(), log_sizes, log_sizes.T]),
            ]
        )
        logits = self.output(self.own(states) + self.shared(shared_features.permute(1, 2, 0)))
        # The event logits are averaged over all mention pairs of the same two events.
        mention_logits, event_logits = logits.permute(2, 0, 1).chunk(2)
        return (mention_logits + sum_over_chains(event_logits) / pair_counts).permute(1, 2, 0)
