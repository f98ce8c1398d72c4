"""What a game in Python can say to speed a search up, and MCTS's tree."""

from xml.etree import ElementTree

import pytest
import small_games
from oihan import errors, games, search
from test_boards import START, Graph, in_hundreds


class Nim(small_games.Nim):
    max_score = 1


class Noisy(Graph):
    def noisy_moves(self, state):
        return [move for move in self.exits[state] if move < 2]

    def gain(self, state, move):
        return move - 0.5

    def promise(self, state, move):
        return move % 3

    def move_class(self, state, move):
        return move // 2

    def minimax(self, state, depth):
        if depth > 0 or state in self.results or not self.exits[state]:
            return super().minimax(state, depth)
        children = [self.play(state, move) for move in self.noisy_moves(state)]
        return max([self.guesses[state], *(-self.minimax(it, 0) for it in children)])


@pytest.mark.parametrize("seed", range(20))
def test_noisy_moves_are_followed_beyond_the_depth(seed):
    game = Noisy(seed)
    for depth in (1, 2, 3):
        report = search.alphabeta(game, START, depth)
        assert in_hundreds(report) == game.minimax(START, depth)


def test_a_threatened_side_cannot_rest_on_its_evaluation():
    game = Nim()
    game.evaluate = lambda stones: 5
    assert search.alphabeta(game, 3, 1).win_in == 1
    assert search.alphabeta(game, 5, 1).win_in is None
    game.is_threatened = lambda stones: True
    assert search.alphabeta(game, 5, 1).win_in == 3


def test_pruning_uses_the_pass_and_keeps_the_units():
    class Sums:
        def moves(self, state):
            return range(6)

        def play(self, state, move):
            lead, history = state
            return -lead - move / 1000, (*history, move)

        def outcome(self, state):
            return None

        def evaluate(self, state):
            return state[0]

    game, passed = Sums(), []
    game.pass_ = lambda state: passed.append(state) or (-state[0], (*state[1], None))
    plain = search.alphabeta(game, (0, ()), 7)
    assert not passed

    game.pruning = search.Pruning.all(futility=0.005)
    pruned = search.alphabeta(game, (0, ()), 7)
    assert passed and pruned.nodes < plain.nodes / 2
    assert pruned.move == plain.move == 5 and pruned.value == pytest.approx(0.005)
    assert search.alphabeta(game, (0, ()), 7, pruning=search.Pruning()) == plain


@pytest.mark.parametrize(
    "hints",
    [
        {"sensible_moves": lambda stones: [stones % 4 or 1]},
        {
            "cutoff": lambda stones, target: (
                (1 if stones % 4 else -1) if stones < 290 else None
            )
        },
    ],
)
def test_the_solver_takes_knowledge(hints):
    plain, game = search.solve(Nim(), 301), Nim()
    vars(game).update(hints)
    report = search.solve(game, 301)
    assert (report.value, report.move) == (plain.value, plain.move)
    assert report.nodes < plain.nodes


@pytest.mark.parametrize("seed", range(10))
def test_the_solvers_ordering_changes_no_value(seed):
    game, asked = Noisy(seed), []
    game.plies_left = lambda state: 4 * (7 - state[0])
    game.difficulty = lambda state: asked.append(state) or len(game.exits[state])
    assert search.solve(game, START).value == game.minimax(START, 7) // 100
    assert asked or search.solve(game, START).nodes < 3


def test_having_no_move_may_lose():
    game = Nim()
    game.outcome = lambda stones: None
    assert search.solve(game, 8).value == 0
    game.outcome_without_moves = lambda stones: -1
    for driver in (search.solve, search.alphabeta, search.mcts, search.expectiminimax):
        assert driver(game, 8).value == -1

    game.may_be_stuck = lambda stones: stones == 0
    assert search.solve(game, 9).value == 1


def test_wrong_hints_are_named():
    game = Nim()
    game.sensible_moves = game.noisy_moves = lambda stones: [7]
    with pytest.raises(errors.InvalidGameError, match="sensible_moves gave 7"):
        search.solve(game, 9)
    with pytest.raises(errors.InvalidGameError, match="_moves gave 7"):
        search.check(game, 9)
    with pytest.raises(errors.InvalidOptionError, match="futility"):
        search.Pruning(futility=0)
    with pytest.raises(TypeError, match="pruning"):
        search.alphabeta(Nim(), 9, pruning=True)


@pytest.mark.parametrize(
    ("game", "state", "roll"),
    [
        (Nim(), 60, None),
        (games.Othello(), games.Othello().start, None),
        (games.Ur(), games.Ur().start, 2),
    ],
)
def test_walking_the_tree_disturbs_nothing(game, state, roll):
    def count(node):
        assert sum(child.visits for child in node.children) <= node.visits
        return 1 + sum(map(count, node.children))

    watched, unwatched = search.Memory(), search.Memory()
    for _ in range(2):
        report = search.mcts(game, state, 200, roll=roll, memory=watched, tree=True)
        assert report == search.mcts(game, state, 200, roll=roll, memory=unwatched)
        assert count(report.tree) > 50

        for choice in report.choices:
            node = report.tree[choice.move]
            assert (node.visits, node.value) == (
                choice.visits,
                pytest.approx(choice.value),
            )
            assert node.state == game.play(state, choice.move)


def test_a_tree_draws_its_moves_as_text():
    game = Nim()
    game.write_move = lambda stones, taken: f"<{taken}&"
    tree = search.mcts(game, 60, 200, tree=True).tree

    texts = [node.text for node in ElementTree.fromstring(tree.svg()).iter()]
    assert f"<{tree.children[0].move}&" in texts
    assert str(tree).startswith("root: 200 visits")
