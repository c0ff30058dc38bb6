"""The steps of one recipe, in order: labelled lessons, and among them steps of imitation."""

import math
import random

from torch.utils.data import Dataset

from sensetally.encoder.windows import Cutter
from training.imitation import ImitationStep, imitation_step
from training.items import Lesson
from training.lessons import DISTRACTORS, LessonMaker, Lessons, LessonStep
from training.material import Material
from training.recipe import Recipe

_CHARACTERS_A_DEFINITION = 85


class Schedule(Dataset):
    def __init__(
        self, material: Material, recipe: Recipe, cutter: Cutter, teachers: Cutter | None
    ) -> None:
        self._material, self._recipe, self._cutters = material, recipe, (cutter, teachers)
        self._maker, rng = LessonMaker(material, recipe.passes, cutter), random.Random(0)
        # A source's passes follow one another, and each source is spread over the whole run.
        timed = [
            (time, source, lesson)
            for source, passes in recipe.passes.items()
            for whole in range(math.ceil(passes))
            for lesson in material.sources[source]
            if (time := (whole + rng.random()) / passes) < 1
        ]
        steps: list[Lessons] = []
        room = 0
        for _, source, lesson in sorted(timed, key=lambda one: one[0]):
            if room <= 0:
                steps.append([])
                room = recipe.characters_a_step
            steps[-1].append((source, lesson))
            room -= self._size(lesson)
        # Imitation thins out as lessons thicken.
        times = sorted(rng.triangular(0, 1.2, 0.9) for _ in steps)
        times += [1.2 * rng.random() ** 1.3 for _ in range(recipe.imitations)]
        order = sorted(range(len(times)), key=times.__getitem__)
        self._steps = [steps[n] if n < len(steps) else None for n in order]

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, number: int) -> LessonStep | ImitationStep:
        lessons = self._steps[number]
        return (
            self._maker.step(lessons, random.Random(number)) if lessons else self.imitation(number)
        )

    def imitation(self, number: int) -> ImitationStep:
        mix, size = self._recipe.mix, self._recipe.characters_a_step
        return imitation_step(
            self._material,
            mix,
            size,
            self._cutters,
            random.Random(f"{number} {self._recipe.start}"),
        )

    def _size(self, lesson: Lesson) -> int:
        labels = lesson[0].senses
        senses = len(self._material.entries[labels[0].entry].senses) if labels else 0
        return (
            sum(len(item.text) for item in lesson)
            + min(senses, DISTRACTORS + 3) * _CHARACTERS_A_DEFINITION
        )
