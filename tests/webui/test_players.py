"""A player is a person, whatever they are called."""

import pytest

from tests.webui.evening import Screen, evening
from webui.data_folder import DataFolder


@pytest.fixture
def host(room):
    return Screen(room)


def records(host):
    return {r["name"]: (r["matches"], r["wins"], r["average"]) for r in host.get("history")["records"]}


def rename(host, name, to, status=200):
    return host.post("player/rename", status, id=host.id_of(name), name=to)


def merge(host, name, into, status=200):
    return host.post("player/merge", status, id=host.id_of(name), into=host.id_of(into))


def test_someone_who_leaves_and_comes_back_has_their_total_again(host):
    host.start(("North", "East", "South"))
    host.win("North", 30)
    host.act("reseat", players=["East", "South"], dealer=0)
    host.act("reseat", players=["East", "South", "north"], dealer=0)
    assert host.win("north", 20)["totals"] == {"North": 50, "East": 0, "South": 0}
    assert len(records(host)) == 3


@pytest.mark.parametrize(("first", "second"), [("North", "north"), ("Zoë", "ZOE\u0308"), ("Bo", "B\u200bo")])
def test_a_name_that_is_spelled_another_way_has_the_same_record(host, first, second):
    for name, points in ((first, 25), (second, 30)):
        host.start((name, "South"), total=20)
        host.act("go_out", winner=0)
        host.act("key_in", seat=1, points=points)
        host.act("bank")
    assert records(host) == {first: (2, 2, 27.5), "South": (2, 0, 0)}


@pytest.mark.parametrize(
    ("name", "reason"),
    [*((blank, "empty") for blank in "\u3164\u2800\ufe0f\u034f"), ("North\u200b", "two players are called")],
)
def test_a_name_that_looks_blank_or_like_another_is_refused(host, name, reason):
    assert reason in host.act("start", 400, players=["North", name])["error"]


def test_a_player_is_renamed_in_the_middle_of_a_hand_and_keeps_their_rows(host):
    host.start(("Nroth", "South"), total=100)
    host.win("Nroth", 35)
    before = host.export()
    host.count("Nroth", 70)
    host.post("player/rename", id=host.get("history")["records"][0].get("id"), name="North")
    state = host.act("bank")
    assert (state["totals"], state["page"]["match"]["winners"]) == ({"North": 105, "South": 0}, ["North"])
    assert host.take_in(before).endswith("1 already here")
    assert list(records(host)) == ["North", "South"]
    assert "called South already" in rename(host, "North", "SOUTH", 400)["error"]
    for _ in range(4):
        state = host.act("undone")
    assert state["totals"] == {"North": 0, "South": 0}


def test_two_players_are_merged_and_can_be_parted_again_after_more_play(host):
    host.start(("Nroth", "South"), total=100)
    host.win("Nroth", 35)
    host.act("reseat", players=["Nroth", "South", "North"], dealer=2)
    host.act("reseat", players=["South", "North"], dealer=1)
    host.win("North", 40)
    assert "two people" in merge(host, "South", "North", 400)["error"]
    merge(host, "Nroth", "North")
    assert host.win("North", 30)["page"]["match"]["winners"] == ["North"]
    assert records(host) == {"North": (1, 1, 105), "South": (1, 0, 0)}
    host.post("player/separate", id=host.get(f"player?id={host.id_of('North')}")["merged"][0]["id"])
    assert host.totals == {"Nroth": 35, "South": 0, "North": 70}


def test_a_player_who_was_renamed_here_is_known_in_a_file_from_elsewhere(host, tmp_path):
    host.start()
    with evening(DataFolder(tmp_path / "elsewhere")) as elsewhere:
        elsewhere.start(("north", "West"))
        host.take_in(elsewhere.export())
        rename(host, "North", "Nora")
        elsewhere.start(("north", "West"))
        host.take_in(elsewhere.export())
    assert sorted(records(host)) == ["East", "Nora", "West"]


def test_a_starting_score_is_not_a_hand_and_a_rematch_has_it_again(host):
    host.start(("North", "South"), hands=3, starts=[{"player": "south", "points": 30}])
    host.win("North", 20)
    state = host.win("North", 15)
    assert (state["totals"], state["page"]["match"]["winners"]) == ({"North": 35, "South": 30}, [])
    host.act("reseat", players=["North", "South", "West"], dealer=0)
    assert host.act("handicapped", player="West", points=25)["page"]["undo"] == "West's starting score"
    assert host.win("West", 11)["page"]["match"]["winners"] == ["West"]
    assert host.client.get("/api/export.csv").text.splitlines()[2].endswith(",South,North,lost,0,30,rummy,")
    assert host.act("rematch")["totals"] == {"North": 0, "South": 30, "West": 0}


def test_a_starting_score_cannot_win_the_match(host):
    host.start(total=100)
    assert "short of the goal" in host.act("handicapped", 400, player="East", points=100)["error"]


def test_a_players_page_has_their_record_against_each_other_player(host):
    for players, winner in ((("A", "B"), "A"), (("A", "B", "C"), "C"), (("A", "C"), "A")):
        host.start(players, total=10)
        host.count(winner, 10)
        host.act("go_out", winner=players.index(winner), rummy=len(players) == 2)
        host.act("bank")
    host.start(("B", "C"))
    page = host.get(f"player?id={host.id_of('A')}")
    assert [page["record"][field] for field in ("matches", "wins", "rummies")] == [3, 2, 2]
    rivals = [(rival["name"], rival["ahead"], rival["behind"], rival["level"]) for rival in page["rivals"]]
    assert (rivals, len(page["matches"])) == ([("B", 1, 0, 1), ("C", 1, 1, 0)], 3)


def test_an_export_made_after_a_merge_is_the_same_match_as_one_made_before(tmp_path):
    with evening(DataFolder(tmp_path / "here")) as here, evening(DataFolder(tmp_path / "there")) as there:
        for players in (("Nroth", "East"), ("North", "South")):
            here.start(players, hands=1)
            here.win(players[0], 20)
        there.take_in(here.export())
        here.post("player/merge", id=here.id_of("Nroth"), into=here.id_of("North"))
        assert there.take_in(here.export()).endswith("2 already here")
        assert there.sheets() == [[20], [20]]
