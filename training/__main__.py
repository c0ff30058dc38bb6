"""Makes the shipped models: python -m training DATA WORK"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from sensetally.sense_model.card import MODELS
from training.fit import Machine
from training.recipe import LONG_RECIPES, RECIPES
from training.workshop import UNTUNED, Workshop


def main(
    data: Path,
    work: Annotated[Path, Argument(help="For checkpoints. A stopped run goes on from them.")],
    only: Annotated[list[str] | None, Option(help="Just this model. Repeat it for more.")] = None,
    output: Annotated[Path, Option(help="Each model becomes a folder here.")] = MODELS,
    left_out: Annotated[str | None, Option(help="A language of ELEXIS not to learn.")] = None,
    share: Annotated[float, Option(help="Of each recipe's steps, and of each tuning set.")] = 1,
    long: Annotated[bool, Option(help="Take the recipes for a GPU, with a large model.")] = False,
    device: str = "cpu",
    workers: Annotated[int, Option(help="Processes that prepare the steps.")] = 0,
    train: bool = True,
    calibrate: bool = True,
) -> None:
    recipes = LONG_RECIPES if long else RECIPES
    workshop = Workshop(data, work, output, Machine(device, workers), left_out, recipes)
    for name in only or [*recipes, *[UNTUNED] * (output == MODELS)]:
        print(name, flush=True)
        if train and name != UNTUNED:
            workshop.train(name, share)
        if calibrate:
            workshop.calibrate(name, min(share, 1))


if __name__ == "__main__":
    typer.run(main)
