"""What History shows, from the summaries alone. Matches in the bin count for nothing."""

import sqlite3
from datetime import datetime

from scorekeeper.match.history import (
    EVERY_MATCH,
    KnownPlayer,
    MatchSummary,
    PlayerRecord,
    Rivalry,
    Season,
    Standing,
)
from scorekeeper.match.players import name_key
from scorekeeper.rules.house_rules import GameName
from scorekeeper.storage.codec import encode

_IN_SEASON = """
    (:game IS NULL OR game = :game) AND (:group IS NULL OR group_key = :group)
    AND (:since IS NULL OR started >= :since) AND (:until IS NULL OR started < :until)"""


def summaries(
    database: sqlite3.Connection,
    skip: int,
    most: int,
    player: str | None = None,
    binned: bool = False,
    season: Season = EVERY_MATCH,
) -> list[MatchSummary]:
    query = f"""
        SELECT id, started, finished, hands, binned, family, game, group_name, note FROM matches
        WHERE (binned IS NOT NULL) = :binned AND {_IN_SEASON}
            AND (:player IS NULL OR id IN (SELECT match_id FROM standings WHERE player_id = :player))
        ORDER BY started DESC, id LIMIT :most OFFSET :skip"""
    rows = database.execute(
        query, {"binned": binned, "player": player, "most": most, "skip": skip, **_bounds(season)}
    )
    others = "SELECT 1 FROM matches WHERE family = ? AND id != ? AND binned IS NULL"
    return [
        MatchSummary(
            id,
            datetime.fromisoformat(started),
            bool(finished),
            hands,
            _standings(database, id),
            database.execute(others, (family, id)).fetchone() is not None,
            datetime.fromisoformat(since) if since else None,
            GameName(played or GameName.RUMMY),
            group,
            note,
        )
        for id, started, finished, hands, since, family, played, group, note in rows.fetchall()
    ]


def records(database: sqlite3.Connection, season: Season) -> list[PlayerRecord]:
    query = f"""
        SELECT name, sum(finished), sum(won),
               CASE count(DISTINCT CASE WHEN finished THEN game || lowest_wins END)
                   WHEN 1 THEN avg(CASE WHEN finished THEN total END) END,
               sum(hands_won), sum(rummies), player_id
        FROM standings JOIN matches ON matches.id = match_id JOIN players ON players.id = player_id
        WHERE binned IS NULL AND {_IN_SEASON}
        GROUP BY player_id ORDER BY 3 DESC, sum(finished) = 0, 2, 5 DESC, name"""
    return [PlayerRecord(*row) for row in database.execute(query, _bounds(season))]


def games(database: sqlite3.Connection, season: Season) -> list[GameName]:
    query = f"SELECT DISTINCT game FROM matches WHERE binned IS NULL AND {_IN_SEASON}"
    played = {game for (game,) in database.execute(query, _bounds(season))}
    return [game for game in GameName if game in played]


def groups(database: sqlite3.Connection) -> list[str]:
    """List the groups, each spelled as in its latest match."""
    query = """
        SELECT group_name, max(started) FROM matches WHERE group_key != '' AND binned IS NULL
        GROUP BY group_key ORDER BY 2 DESC"""
    return [name for name, _ in database.execute(query)]


def players(database: sqlite3.Connection) -> list[KnownPlayer]:
    query = """
        SELECT id, name, last IS NOT NULL FROM players LEFT JOIN (
            SELECT player_id, max(started) AS last FROM standings JOIN matches ON id = match_id
            WHERE binned IS NULL GROUP BY player_id) ON player_id = id
        WHERE same_as IS NULL ORDER BY last DESC, players.rowid"""
    return [KnownPlayer(id, name, bool(regular)) for id, name, regular in database.execute(query)]


def rivalries(database: sqlite3.Connection, player: str) -> list[Rivalry]:
    """A winner is ahead of one who did not win, whatever their totals: a leaver cannot win."""
    own, other = (f"({side}.won, {side}.total * (1 - 2 * lowest_wins))" for side in ("own", "other"))
    query = f"""
        SELECT players.id, name, sum({own} > {other}), sum({own} < {other}), sum({own} = {other})
        FROM standings AS own JOIN standings AS other USING (match_id)
            JOIN matches ON matches.id = match_id JOIN players ON players.id = other.player_id
        WHERE own.player_id = :player AND other.player_id != :player AND finished AND binned IS NULL
        GROUP BY players.id ORDER BY count(*) DESC, name"""
    return [Rivalry(*row) for row in database.execute(query, {"player": player})]


def _bounds(season: Season) -> dict[str, str | None]:
    """Times are stored in UTC, so they sort as text."""
    group = None if season.group is None else name_key(season.group)
    return {"game": season.game, "group": group, "since": encode(season.since), "until": encode(season.until)}


def _standings(database: sqlite3.Connection, match_id: str) -> tuple[Standing, ...]:
    query = """
        SELECT name, total, won, hands_won, rummies FROM standings JOIN players ON id = player_id
        WHERE match_id = ? ORDER BY standings.rowid"""
    rows = database.execute(query, (match_id,))
    return tuple(Standing(name, total, bool(won), *rest) for name, total, won, *rest in rows)
