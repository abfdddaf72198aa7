import re

from models.training.evaluate import report


def test_the_reader_is_measured_with_no_art_on_decks_that_are_drawn_for_it():
    printed = "\n".join(report(None, None, None, 3, ["overall", "letters", "jokers"]))
    recall, legible = re.search(r"3 scenes: recall (\S+) of (\d+)", printed).groups()
    assert float(recall) > 0.8
    assert int(legible) > 10
    assert "overprinted, well lit" in printed
    assert re.search(r"invented, well lit: [1-9]", printed)
