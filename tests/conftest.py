from pathlib import Path

import pytest

QUICK = (
    "scorekeeper/match/",
    "scorekeeper/rules/test_cards_and_melds.py",
    "scorekeeper/rules/test_deal.py",
    "scorekeeper/rules/test_typed.py",
    "scorekeeper/rules/test_wild_cards.py",
    "scorekeeper/storage/test_exchange.py",
    "scorekeeper/storage/test_store",
    "rummycam/test_score",
    "rummycam/test_export_import.py",
    "vision/test_recording.py",
    "webui/test_hand_report.py",
    "webui/test_released_folders.py",
    "webui/test_seasons.py",
    "webui/test_sheet.py",
    "test_licences.py",
)
"""How the paths of the quick run begin: the rules, the store, the routes and a followed hand."""


def pytest_itemcollected(item):
    """A test that needs a browser, or the real photos, is never quick."""
    path = item.path.relative_to(Path(__file__).parent).as_posix()
    if path.startswith(QUICK) and {"launch", "shared"}.isdisjoint(item.fixturenames):
        item.add_marker(pytest.mark.quick)


@pytest.fixture(scope="session")
def shared():
    """The folder of real photos, clips and art that is kept beside the checkout, for measuring."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "photos").is_dir():
        pytest.skip("the real photos, clips and art are not beside this checkout, in ../shared")
    return folder
