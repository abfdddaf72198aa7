"""What is shipped carries the licence of everything in it."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
TITLES = {"AGPL-3.0-or-later": "GNU AFFERO GENERAL PUBLIC LICENSE", "Apache-2.0": "Version 2.0, January 2004"}


def test_the_text_of_the_codes_licence_and_of_the_people_nets_is_packaged():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    texts = "".join((ROOT / name).read_text() for name in project["license-files"])
    assert project["license"].split(" AND ") == [name for name, title in TITLES.items() if title in texts]
    assert "Apache-2.0" in project["license"]
