from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of real photos, clips and art that is kept beside the checkout, for measuring."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "photos").is_dir():
        pytest.skip("the real photos, clips and art are not beside this checkout, in ../shared")
    return folder
