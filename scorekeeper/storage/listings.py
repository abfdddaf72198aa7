"""What History shows, from the summaries alone. Matches in the bin count for nothing."""

import sqlite3
from datetime import datetime

from scorekeeper.history import Player, Record, Rivalry, Standing, Summary
from scorekeeper.house_rules import GameName


def summaries(
    database: sqlite3.Connection,
    skip: int,
    most: int,
    player: str | None = None,
    binned: bool = False,
    game: GameName | None = None,
) -> list[Summary]:
    query = """
        SELECT id, started, finished, hands, binned, family, game FROM matches
        WHERE (binned IS NOT NULL) = :binned AND (:game IS NULL OR game = :game)
            AND (:player IS NULL OR id IN (SELECT match_id FROM standings WHERE player_id = :player))
        ORDER BY started DESC, id LIMIT :most OFFSET :skip"""
    rows = database.execute(
        query, {"binned": binned, "player": player, "most": most, "skip": skip, "game": game}
    )
    others = "SELECT 1 FROM matches WHERE family = ? AND id != ? AND binned IS NULL"
    return [
        Summary(
            id,
            datetime.fromisoformat(started),
            bool(finished),
            hands,
            _standings(database, id),
            database.execute(others, (family, id)).fetchone() is not None,
            datetime.fromisoformat(since) if since else None,
            GameName(played or GameName.RUMMY),
        )
        for id, started, finished, hands, since, family, played in rows.fetchall()
    ]


def records(database: sqlite3.Connection, game: GameName | None = None) -> list[Record]:
    query = """
        SELECT name, sum(finished), sum(won),
               CASE count(DISTINCT CASE WHEN finished THEN game || lowest_wins END)
                   WHEN 1 THEN avg(CASE WHEN finished THEN total END) END,
               sum(hands_won), sum(rummies), player_id
        FROM standings JOIN matches ON matches.id = match_id JOIN players ON players.id = player_id
        WHERE binned IS NULL AND (:game IS NULL OR game = :game)
        GROUP BY player_id ORDER BY 3 DESC, 5 DESC, name"""
    return [Record(*row) for row in database.execute(query, {"game": game})]


def games(database: sqlite3.Connection) -> list[GameName]:
    played = {game for (game,) in database.execute("SELECT DISTINCT game FROM matches WHERE binned IS NULL")}
    return [game for game in GameName if game in played]


def players(database: sqlite3.Connection) -> list[Player]:
    query = """
        SELECT id, name, last IS NOT NULL FROM players LEFT JOIN (
            SELECT player_id, max(started) AS last FROM standings JOIN matches ON id = match_id
            WHERE binned IS NULL GROUP BY player_id) ON player_id = id
        WHERE same_as IS NULL ORDER BY last DESC, players.rowid"""
    return [Player(id, name, bool(regular)) for id, name, regular in database.execute(query)]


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


def _standings(database: sqlite3.Connection, match_id: str) -> tuple[Standing, ...]:
    query = """
        SELECT name, total, won, hands_won, rummies FROM standings JOIN players ON id = player_id
        WHERE match_id = ? ORDER BY standings.rowid"""
    rows = database.execute(query, (match_id,))
    return tuple(Standing(name, total, bool(won), *rest) for name, total, won, *rest in rows)
