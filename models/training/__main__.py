"""Render scenes, train the reader's three nets on them and export the nets."""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from models.training.command import run_training, training_parser
from models.training.plan import Hardware, Run, TrainingPlan

_ON_A_GPU = TrainingPlan(
    rounds=4400,
    scenes_per_round=100,
    steps_per_round={"detector": 9, "classifier": 26, "regressor": 37},
    batch_sizes={"detector": 96, "classifier": 1024, "regressor": 512},
    rounds_per_checkpoint=100,
)
"""The shipped nets had this many scenes and steps."""

_ON_A_CPU = TrainingPlan(
    rounds=300,
    scenes_per_round=100,
    steps_per_round={"detector": 83, "classifier": 160, "regressor": 43},
    batch_sizes={"detector": 16, "classifier": 96, "regressor": 96},
    rounds_per_checkpoint=5,
)
"""A processor gets through this in hours. The plan above would take it weeks."""

_TRIAL = TrainingPlan(2, 12, dict.fromkeys(_ON_A_CPU.batch_sizes, 2), _ON_A_CPU.batch_sizes, 1)
"""A few seconds of training prove that every stage runs."""

_REFINING_SHARE = 1 / 8
"""Nets that start from trained weights need only this share of the rounds."""


def _train(arguments: argparse.Namespace) -> Path:
    import torch

    from models.training.art import art_summary
    from models.training.classifier_net import ClassifierNet
    from models.training.detector_net import DetectorNet
    from models.training.examples import ReaderExamples
    from models.training.loop import train
    from models.training.regressor_net import RegressorNet

    hardware = Hardware(torch.cuda.is_available(), arguments.cores)
    plan = _TRIAL if arguments.trial else _ON_A_GPU if hardware.gpu else _ON_A_CPU
    if arguments.start and not arguments.trial:
        plan = replace(plan, rounds=round(plan.rounds * _REFINING_SHARE))
    plan = replace(plan, rounds=arguments.rounds or plan.rounds)
    folders, kept = (arguments.art, arguments.fonts, arguments.things), sorted(set(arguments.keep))
    settings = repr((plan, art_summary(*folders), kept, arguments.start is not None))
    run = Run(plan, arguments.work, settings, arguments.start)
    nets = {"detector": DetectorNet, "classifier": ClassifierNet, "regressor": RegressorNet}
    trained = {name: net for name, net in nets.items() if name not in kept}
    train(run, trained, partial(ReaderExamples, *folders, run.weights), hardware, kept)
    return run.weights


def main() -> int:
    parser = training_parser("models.training", __doc__)
    add = parser.add_argument
    add("--fonts", type=Path, metavar="DIR", help="more typefaces, for words and the letters of other decks")
    add("--start", type=Path, metavar="DIR", help="refine the exported nets in this folder, in fewer rounds")
    add("--keep", nargs="+", default=[], choices=["detector", "regressor"], help="use these nets as shipped")
    return run_training(parser, _train)


if __name__ == "__main__":
    sys.exit(main())
