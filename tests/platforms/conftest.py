"""The runs of `.ci/platforms`. No file here is named like a test, so the usual suite leaves them out."""

import os
from pathlib import Path

import pytest

from tests.webui.conftest import app, browser, folder, room, url, vision_parts, visit  # noqa: F401
from vision.simulation.demo import write_demo_video


@pytest.fixture(scope="session")
def tools():
    return Path(os.environ["RUMMYCAM_TOOLS"])


@pytest.fixture(scope="session")
def film(tools):
    """The demo's first hand. It is kept between runs: delete it when the renderer has changed."""
    path = tools / "hand.mp4"
    if not path.exists():
        write_demo_video(draft := path.with_stem("draft"), hands=1)
        draft.rename(path)
    return path
