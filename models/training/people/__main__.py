"""Render rooms, train the people net on them and export it."""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from models.training.command import run_training, training_parser
from models.training.plan import Hardware, Run, TrainingPlan

_PLAN = TrainingPlan(
    rounds=65,
    scenes_per_round=52,
    steps_per_round={"people": 90},
    batch_sizes={"people": 16},
    rounds_per_checkpoint=2,
)
"""The shipped net had this many rooms and steps."""

_TRIAL = TrainingPlan(2, 2, {"people": 2}, _PLAN.batch_sizes, 1)
"""A few seconds of training prove that every stage runs."""


def _train(arguments: argparse.Namespace) -> Path:
    import torch

    from models.training.art import art_summary
    from models.training.loop import train
    from models.training.people.examples import PeopleExamples
    from models.training.people.net import PeopleNet

    plan = _TRIAL if arguments.trial else _PLAN
    plan = replace(plan, rounds=arguments.rounds or plan.rounds)
    run = Run(plan, arguments.work, repr((plan, art_summary(arguments.art, arguments.things))))
    examples = partial(PeopleExamples, arguments.art, arguments.things, arguments.bodies)
    nets = {"people": partial(PeopleNet, pretrained=not arguments.trial)}
    train(run, nets, examples, Hardware(torch.cuda.is_available(), arguments.cores))
    return run.weights


def main() -> int:
    parser = training_parser("models.training.people", __doc__)
    parser.add_argument("--bodies", type=Path, required=True, metavar="WHEEL", help="the wheel of anny 0.6.2")
    return run_training(parser, _train)


if __name__ == "__main__":
    sys.exit(main())
