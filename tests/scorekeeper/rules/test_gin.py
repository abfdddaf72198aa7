"""Gin against two independent engines. tests/rummycam/test_score.py has the worked examples."""

import pytest

from tests.scorekeeper.rules.gin_oracles import compare


def test_endings_agree_with_rlcard_and_openspiel():
    pytest.importorskip("pyspiel", reason="OpenSpiel comes with the dev extra")
    tally = compare(50, seed=1)
    assert all(tally[kind] for kind in ("knock", "undercut", "gin", "with lay-offs")), tally
