"""What the outputs for a step of lessons are held to."""

import torch
from torch import Tensor
from torch.nn import functional

from sensetally.plain_types import Array
from sensetally.sense_model import outputs
from sensetally.sense_model.outputs import COMMONNESS, INFLECTED, SCALE, TAGS
from training.items import NO_SENSE
from training.lessons import LessonStep
from training.network import Network

NEVER = -1e4
_WEIGHTS = {
    "sense": 1.0,
    "withheld": 0.3,
    "pairs": 0.3,
    "commonness": 0.1,
    "tags": 0.6,
    "inflection": 0.3,
    "bonds": 0.3,
}
_PRIOR = 0.7
_OTHER_LEMMAS = -2.0  # Added to the logits of other lemmas' senses, which are weak negatives.
_TWINS = 0.85  # With the right sense withheld, one this like it still fits.


def vectors(pooled: Tensor, context: float) -> Tensor:
    return functional.normalize(outputs.meaning(*pooled, context))


def beside(tensor: Tensor, array: Array) -> Tensor:
    return torch.from_numpy(array).to(tensor.device, non_blocking=True)


def lesson_losses(network: Network, step: LessonStep) -> dict[str, Tensor]:
    sizes = [step.tags.shape[1], len(step.bonds), step.usages.shape[1], len(step.commonness)]
    words, bonds, usages, definitions = network(step.packed).split(sizes, dim=1)
    found = _word_losses(step, words[0], network.semcor_habits)
    found["bonds"] = functional.binary_cross_entropy_with_logits(
        outputs.bond(*bonds[:2]), beside(bonds, step.bonds), reduction="sum"
    ) / (len(step.bonds) + 10)
    if sizes[2]:
        found |= _sense_losses(step, usages, definitions)
    return {name: _WEIGHTS[name] * value for name, value in found.items()}


def _word_losses(step: LessonStep, words: Tensor, semcor_habits: Tensor) -> dict[str, Tensor]:
    """`semcor_habits` takes up the ways in which its tags differ from the treebanks'."""
    tags, inflected, from_semcor, tricky = beside(words, step.tags)
    logits = words[:, TAGS] + from_semcor[:, None] * (words[:, TAGS] @ semcor_habits)
    weights = 1 - 0.6 * from_semcor
    errors = functional.cross_entropy(logits, tags, reduction="none")
    inflection = functional.binary_cross_entropy_with_logits(
        words[:, INFLECTED],
        inflected.clamp(min=0).float(),
        (inflected >= 0) * (1.0 + 5 * tricky),
        reduction="sum",
    )
    return {
        "tags": errors @ weights / (weights.sum() + 50),
        "inflection": inflection / (len(tags) + 50),
    }


def _sense_losses(step: LessonStep, pooled: Tensor, definitions: Tensor) -> dict[str, Tensor]:
    entry, headword, meaning = beside(pooled, step.options)
    usage_entry, answers = beside(pooled, step.usages)
    usages = vectors(pooled, outputs.USAGE_CONTEXT)
    senses = vectors(definitions, outputs.DEFINITION_CONTEXT)

    own, is_listed = usage_entry[:, None] == entry, answers != NO_SENSE
    likeness = (senses @ senses.T).detach()[answers]
    may_fit = headword[own.int().argmax(1), None] == headword
    may_fit |= is_listed[:, None] & (meaning[answers, None] == meaning)
    fits, none = SCALE * usages @ senses.T, outputs.threshold(*pooled[:2])[:, None]
    priors = torch.where(may_fit, NEVER, _OTHER_LEMMAS)
    logits = fits + torch.where(own, _PRIOR * beside(pooled, step.log_priors), priors)
    right = torch.where(is_listed, answers, len(senses))
    # The same usages, against an entry that lacks their sense.
    rest = fits.masked_fill(~own | (likeness > _TWINS), NEVER)
    together = torch.where(entry[:, None] == entry, 0, NEVER)
    commonness = (definitions[2, :, COMMONNESS] + together).log_softmax(1).diagonal()
    pairs = (usage_entry[:, None] == usage_entry) & is_listed & is_listed[:, None]
    return {
        "sense": functional.cross_entropy(torch.cat([logits, none], 1), right),
        "withheld": -(torch.cat([rest, none], 1).log_softmax(1)[:, -1] * is_listed).mean(),
        "commonness": -commonness
        @ beside(pooled, step.commonness)
        / float(step.commonness.sum() + 3),
        "pairs": _pair_loss(usages, pairs.fill_diagonal_(False), likeness[:, answers]),
    }


def _pair_loss(usages: Tensor, pairs: Tensor, likeness: Tensor) -> Tensor:
    """Two usages of a word should be as close as their senses are."""
    wanted, found = (
        (SCALE / 2 * own).masked_fill(~pairs, NEVER) for own in (likeness, usages @ usages.T)
    )
    divergence = functional.kl_div(found.log_softmax(1), wanted.softmax(1), reduction="sum")
    return divergence / ((pairs.sum(1) > 1).sum() + 10)
