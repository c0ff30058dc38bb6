"""Takes a recipe to a file of weights."""

import time
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch.utils.data import DataLoader

from sensetally.encoder.checkpoint import load_checkpoint
from training.imitation import ImitationStep, imitation_losses
from training.losses import lesson_losses
from training.material import Material
from training.network import Network
from training.recipe import Base, Recipe
from training.schedule import Schedule

_WARM_UP, _STEPS_A_REPORT, _STEPS_TO_START_THE_HEAD = 100, 250, 2
_SECONDS_A_CHECKPOINT = 300


@dataclass(frozen=True)
class Machine:
    device: str = "cpu"
    workers: int = 0
    """The processes that prepare steps."""


def open_network(base: Base, device: str, weights: Path | None) -> Network:
    kept = replace(load_checkpoint(base.name, base.revision), layers=base.layers, fixed=base.fixed)
    network = Network(kept, base.rank, device).eval()
    if weights:
        network.load(weights)
    return network


def fit(
    network: Network,
    teacher: Network | None,
    material: Material,
    recipe: Recipe,
    checkpoint: Path,
    machine: Machine,
) -> None:
    """Goes on from `checkpoint`, if there is one."""
    schedule = Schedule(material, recipe, network.cutter, teacher and teacher.cutter)
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learning, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, map_location=machine.device)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    elif not recipe.start:
        _start_head(network, teacher, schedule)
    network.train().dropout = recipe.dropout
    steps = DataLoader(
        schedule,
        batch_size=None,
        sampler=range(done, len(schedule)),
        num_workers=machine.workers,
        collate_fn=lambda step: step,
        multiprocessing_context="fork" if machine.workers else None,
    )
    began = saved = time.monotonic()
    recent = defaultdict(list)
    for number, step in enumerate(steps, done + 1):
        left = 1 - (number - 1) / len(schedule)
        optimiser.param_groups[0]["lr"] = recipe.rate * min(
            number / min(_WARM_UP, len(schedule) / 10), 1.3 * left, 1
        )
        is_imitation = isinstance(step, ImitationStep)
        losses = (
            imitation_losses(network, teacher, step)
            if is_imitation
            else lesson_losses(network, step)
        )
        sum(losses.values()).backward()
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        for name, value in losses.items():
            recent[name].append(value.detach())
        if number % _STEPS_A_REPORT == 0:
            figures = " ".join(
                f"{name} {torch.stack(own).mean():.3f}" for name, own in recent.items()
            )
            print(
                f"{number}/{len(schedule)} {time.monotonic() - began:.0f} s: {figures}", flush=True
            )
            recent.clear()
        if number == len(schedule) or time.monotonic() - saved > _SECONDS_A_CHECKPOINT:
            state = number, network.state_dict(), optimiser.state_dict()
            torch.save(state, scratch := checkpoint.with_suffix(".new"))
            scratch.replace(checkpoint)
            saved = time.monotonic()


@torch.no_grad()
def _start_head(network: Network, teacher: Network | None, schedule: Schedule) -> None:
    numbers = range(min(_STEPS_TO_START_THE_HEAD, len(schedule)))
    if teacher:
        steps = list(map(schedule.imitation, numbers))
        hidden = [step.pupil.pool(network.hidden(step.pupil))[0, : step.words] for step in steps]
        wanted = torch.cat([teacher(step.teacher)[0, : step.words] for step in steps])
    else:
        packs, wanted = [schedule[number].packed for number in numbers], None
        hidden = [network.hidden(one)[(one.inputs[3].ravel() >= 0).tolist()] for one in packs]
    network.start_head(torch.cat(hidden), wanted)
