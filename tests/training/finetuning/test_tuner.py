"""The losses and the fine-tuner, on a small pipeline."""

import pytest
import torch

from spacy_deci.models.batch import Feature, WordBatch
from spacy_deci.models.link_scorer import LinkInputs, LinkScorer
from spacy_deci.training.finetuning.losses import compute_distillation_loss
from spacy_deci.training.finetuning.optimization import get_module
from spacy_deci.training.finetuning.tuner import HeadFineTuner

from ...helpers import make_phrase_docs


def test_distillation_has_a_gradient_only_if_student_and_teacher_differ():
    torch.manual_seed(0)
    student, other = (
        LinkScorer(input_width=8, word_width=8, pair_width=8, gcn_width=4, gcn_depth=0)
        for _ in range(2)
    )
    mask = torch.arange(40) < torch.tensor([[40], [9]])
    features = torch.zeros((2, 40, len(Feature)), dtype=torch.long)
    words = WordBatch(torch.randn(2, 40, 8), mask)
    inputs = LinkInputs(words, features, mask, torch.zeros(2, 40), is_training=True)

    def compute_gradient_norm(teacher):
        loss = compute_distillation_loss(student, teacher, inputs)
        return torch.autograd.grad(loss, student.word.weight)[0].norm()

    assert compute_gradient_norm(student) < 1e-4 < 0.1 < compute_gradient_norm(other)


@pytest.fixture
def tuner(word_model):
    """A tuner of the session's pipeline, whose weights are restored afterwards."""
    docs = make_phrase_docs()
    tuner = HeadFineTuner(word_model, docs, step_count=4, seed=0)
    yield tuner, docs
    tuner.fit([])


def copy_weights(tuner):
    return {
        name: torch.cat(
            [value.flatten() for _, value in sorted(get_module(head).state_dict().items())]
        )
        for name, head in tuner.heads.items()
    }


def list_changed_heads(before, after):
    return [name for name in before if not torch.equal(before[name], after[name])]


def test_each_fit_starts_from_base_and_trains_heads_that_have_labels(tuner):
    tuner, (annotated, denial) = tuner
    base = copy_weights(tuner)
    tuner.fit([annotated])
    first = copy_weights(tuner)
    assert list_changed_heads(base, first) == list(tuner.heads)
    tuner.fit([denial])
    assert list_changed_heads(base, copy_weights(tuner)) == ["event_detector", "event_causality"]
    tuner.fit([annotated])
    assert list_changed_heads(first, copy_weights(tuner)) == []
