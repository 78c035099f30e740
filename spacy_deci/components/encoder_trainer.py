"""The encoder's backward pass and optimizer step."""

from typing import Any

import torch
from torch import Tensor

from ..models.batch import PieceBatch

MASKING_RATE = 0.03
MAX_GRADIENT_NORM = 1.0


class EncoderTrainer:
    """Defers the encoder's backward pass until every head has added its gradient.

    spacy-transformers' listeners leave that pass to the last head, so they lose the gradients of a
    batch if that head is frozen or has no labels in it. The optimizer is separate from Thinc's,
    because a pretrained encoder needs a lower learning rate than new heads.
    """

    def __init__(self, learn_rate_factor: float) -> None:
        self.learn_rate_factor = learn_rate_factor
        self.pending: list[tuple[Tensor, Tensor]] = []
        self.optimizer: torch.optim.Optimizer | None = None

    def mask_pieces(self, pieces: PieceBatch, mask_id: int) -> PieceBatch:
        """Replace a few word pieces, so that the model relies less on particular words."""
        noise = torch.rand(pieces.piece_ids.shape, device=pieces.piece_ids.device)
        is_masked = (noise < MASKING_RATE) & pieces.piece_mask
        return pieces._replace(piece_ids=pieces.piece_ids.masked_fill(is_masked, mask_id))

    def detach_states(self, states: Tensor) -> Tensor:
        """Return a leaf tensor, whose gradient `backpropagate` will send through `states`."""
        leaf = states.detach().requires_grad_()
        self.pending.append((states, leaf))
        return leaf

    def backpropagate(self) -> None:
        for states, leaf in self.pending:
            if leaf.grad is not None:
                states.backward(leaf.grad)
        self.pending.clear()

    def step(self, transformer: Any, learn_rate: float) -> None:
        """Apply the accumulated gradients.

        `Language.update(sgd=...)` calls this before the heads have seen the batch. That batch then
        stays pending and is applied one step later, as spaCy does for `tok2vec`.
        """
        if any(leaf.grad is not None for _, leaf in self.pending):
            self.backpropagate()
        if self.optimizer is None:
            parameters = transformer.parameters()
            self.optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), fused=True)
        self.optimizer.param_groups[0]["lr"] = learn_rate * self.learn_rate_factor
        torch.nn.utils.clip_grad_norm_(transformer.parameters(), MAX_GRADIENT_NORM)
        self.optimizer.step()
        self.optimizer.zero_grad()
