"""The manual's examples run as printed, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "models/weights/README.md", *sorted(ROOT.glob("docs/**/*.md"))]

EXAMPLE = re.compile(r"^\$ (?:rummycam|python rummycam/launch\.py) (.+)\n((?:[^$`\n].*\n)+)", re.MULTILINE)
"""A command that is shown with its output."""


FOR_PLAYERS = [ROOT / "docs/first-game.md", *sorted(ROOT.glob("docs/guide/*.md"))]
LONGEST_CELL_WORDS = 30


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/reference/commands.md", "docs/reference/games.md"])
def test_examples_print_what_is_shown(page):
    examples = EXAMPLE.findall(text_of(ROOT / page))
    assert examples
    for words, shown in examples:
        command = [sys.executable, "-m", "rummycam", *shlex.split(words)]
        assert subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)[)"]', text_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.+)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", FOR_PLAYERS, ids=lambda page: page.name)
def test_what_the_guide_says_to_tap_is_on_the_page(page):
    scripts = "".join(map(text_of, ROOT.glob("webui/static/js/**/*.js")))
    labels = re.findall(r"\*\*(.+?)\*\*", text_of(page))
    assert labels
    assert [label for label in labels if label not in scripts] == []


@pytest.mark.parametrize(
    "page", [*FOR_PLAYERS, *sorted(ROOT.glob("docs/reference/*.md"))], ids=lambda p: p.name
)
def test_no_table_cell_is_a_paragraph(page):
    rows = (line for line in text_of(page).splitlines() if line.startswith("|"))
    assert [cell for row in rows for cell in row.split("|") if len(cell.split()) > LONGEST_CELL_WORDS] == []
