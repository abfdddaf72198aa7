import subprocess
import sys
from importlib.util import find_spec

import pytest

pytestmark = pytest.mark.skipif(not find_spec("ultralytics"), reason="the train extra is not installed")

STOP_THEN_RESUME = """
import sys
from pathlib import Path
import numpy as np, torch
from models.reader import Reader
from models.training import course

work, real_shard = Path(sys.argv[1]), course.shard
def interrupted(folder, number, *rest):
    if number == 1:
        raise KeyboardInterrupt
    return real_shard(folder, number, *rest)
course.shard = interrupted
try:
    course.train(course.TRIAL, None, work)
except KeyboardInterrupt:
    course.shard = real_shard
print(torch.load(work / "checkpoint.pt")["finder"]["steps"])
weights = course.train(course.TRIAL, None, work)
print(torch.load(work / "checkpoint.pt")["finder"]["steps"])
print(Reader(weights=weights).quick_finder.look(np.zeros((96, 160, 3), np.uint8), 0.5)[1].shape)
"""


def test_training_resumes_and_exports_weights_that_the_reader_runs(tmp_path):
    done = subprocess.run([sys.executable, "-c", STOP_THEN_RESUME, tmp_path], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["2", "4", "(12, 20, 3)"], done.stderr
