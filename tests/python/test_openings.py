"""The arena's default openings leave a game to its players."""

from functools import cache

import pytest
from oihan import arena, baso
from small_games import DiceNim, Nim, RandomGame, expectiminimax

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


class Noughts:
    """A state is the mover's cells and the other player's."""

    START = ("", "")

    def moves(self, state):
        return [cell for cell in "012345678" if cell not in state[0] + state[1]]

    def play(self, state, cell):
        return state[1], "".join(sorted(state[0] + cell))

    def outcome(self, state):
        return -1 if any(set(line) <= set(state[1]) for line in LINES) else None


def perfect_at(game):
    @cache
    def value(state):
        if game.outcome(state) is not None:
            return game.outcome(state)
        values = (-value(game.play(state, move)) for move in game.moves(state))
        return max(values, default=0)

    return lambda state: min(
        game.moves(state), key=lambda m: value(game.play(state, m))
    )


def test_perfect_players_always_draw_at_noughts_and_crosses():
    players = [perfect_at(Noughts())] * 2

    def results(**options):
        referee = arena.Referee(Noughts(), Noughts.START, **options)
        return arena.run(referee, players, games=40)

    assert results(random_plies=4).matchups[0].draws < 40
    fair = results()
    assert fair.matchups[0].draws == 40
    assert len({game.transcript for game in fair.games}) > 5


@pytest.mark.parametrize("stones", [2, 4, 5, 8, 9, 21, 40, 100])
def test_the_winner_of_nim_stays_the_same(stones):
    results = arena.run(arena.Referee(Nim(), stones), [perfect_at(Nim())] * 2, games=12)

    assert {game.score for game in results.games} == {float(stones % 4 != 0)}


@pytest.mark.parametrize("seed", range(12))
def test_the_margin_stays_the_same_with_extra_turns(seed):
    game = RandomGame(seed, outcomes=[-3, -1, 0, 2])
    game.max_score = 3
    value = expectiminimax(game, game.START, game.LAYERS)

    referee = arena.Referee(game, game.START, for_points=True, depth=game.LAYERS + 1)
    results = arena.run(referee, ["alphabeta:hash=1"] * 2, games=6)

    for_seat_0 = -value if game.player(game.START) else value
    assert {played.points for played in results.games} == {for_seat_0}


def test_with_dice_the_players_make_every_move():
    seen = []

    def timid(stones, roll):
        seen.append(stones)
        return 1

    arena.run(arena.Referee(DiceNim(), 3), [timid, timid], games=2)
    assert seen == [3, 2, 1] * 2


def test_a_drawn_variant_does_not_open_with_a_forced_win():
    variant = baso.Variant("1pb1/4/4/1BP1 w")

    def has_a_forced_win(**options):
        game = arena.BasoXake(variant=variant, adjudication="max_plies=1", **options)
        for played in arena.run(game, ["random"] * 2, games=4).games[::2]:
            opening = played.board
            opening.pop()
            [line] = baso.Engine().analyse(opening, nodes=300_000)
            if line.win_in or line.loss_in:
                return True
        return False

    assert has_a_forced_win(random_plies=8)
    assert not has_a_forced_win()


def test_a_random_players_games_all_count():
    referee = arena.Referee(Nim(), 5)
    [matchup] = arena.run(referee, [perfect_at(Nim()), "random"], games=100).matchups

    assert matchup.repeated_pairs == 0
    assert matchup.score.mean == pytest.approx(matchup.wins / 100)
