"""Games that change one board with push and pop."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import chess
import pytest
from oihan import arena, errors, search
from python_chess import Chess, Rules


class Graph:
    """A random game. A state is a layer and a place, and some have no move."""

    max_score = 1

    def __init__(self, seed):
        lots = random.Random(seed)
        states = [(layer, place) for layer in range(8) for place in range(6)]
        self.exits = {
            it: lots.sample(range(6), lots.choice([0, 2, 3, 3, 4])) for it in states
        }
        self.exits[0, 0] = [0, 1, 2, 3]
        self.results = {it: lots.choice([-1, 0, 1]) for it in states if it[0] == 7}
        self.guesses = {it: lots.randint(-9, 9) for it in states}

    def moves(self, state):
        return self.exits[state]

    def play(self, state, place):
        return state[0] + 1, place

    def outcome(self, state):
        return self.results.get(state)

    def evaluate(self, state):
        return self.guesses[state]

    def features(self, state):
        return [6 * state[0] + state[1]]

    def minimax(self, state, depth):
        if state in self.results or not self.exits[state]:
            return 100 * self.results.get(state, 0)
        if depth == 0:
            return self.guesses[state]
        children = (self.play(state, move) for move in self.exits[state])
        return max(-self.minimax(child, depth - 1) for child in children)


class OnBoard:
    """The same game. A board is the list of the states so far."""

    max_score = 1
    name = "Graph"

    def __init__(self, graph):
        self.graph = graph

    def moves(self, board):
        return self.graph.moves(board[-1])

    def push(self, board, move):
        board.append(self.graph.play(board[-1], move))

    def pop(self, board):
        board.pop()

    def key(self, board):
        return board[-1]

    def outcome(self, board):
        return self.graph.outcome(board[-1])

    def evaluate(self, board):
        return self.graph.evaluate(board[-1])

    def features(self, board):
        return self.graph.features(board[-1])


class Uncopyable(list):
    def __init__(self, states):
        super().__init__(states)
        self.lock = threading.Lock()


START = (0, 0)
BOARDS = pytest.mark.parametrize("kind", [list, Uncopyable])


def in_hundreds(report):
    return 100 * report.value if report.win_in or report.loss_in else report.value


@BOARDS
@pytest.mark.parametrize("seed", range(25))
def test_every_driver_agrees_with_minimax(seed, kind):
    graph = Graph(seed)
    game, board = OnBoard(graph), kind([START])
    value = graph.minimax(START, 7) // 100

    for depth in range(1, 7):
        expected = graph.minimax(START, depth)
        assert in_hundreds(search.alphabeta(game, board, depth)) == expected
        assert in_hundreds(search.alphabeta(graph, START, depth)) == expected
    assert search.solve(game, board).value == value
    assert search.expectiminimax(game, board).value == value
    assert search.mcts(game, board, 20_000).value == value
    assert search.retrograde(game, board)[board].value == value
    assert search.check(game, board, games=5).plies > 0
    assert board == [START]


@BOARDS
@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("driver", [search.alphabeta, search.solve, search.mcts])
def test_the_board_is_as_it_was_after_an_exception(driver, error, kind):
    class Failing(OnBoard):
        def outcome(self, board):
            if len(board) == 4:
                raise error
            return super().outcome(board)

    board = kind([START])
    with pytest.raises(error):
        driver(Failing(Graph(1)), board)
    assert board == [START]


@BOARDS
def test_a_memory_follows_a_board_that_is_played_on(kind):
    graph = Graph(3)
    game, board, memory = OnBoard(graph), kind([START]), search.Memory()
    while game.outcome(board) is None and game.moves(board):
        report = search.mcts(game, board, 20_000, memory=memory)
        assert report.value == graph.minimax(board[-1], 7) // 100
        game.push(board, report.move)


def test_few_stored_states_change_no_value():
    for seed in range(10):
        game = OnBoard(Graph(seed))
        game.max_states = 4
        expected = game.graph.minimax(START, 5)
        assert in_hundreds(search.alphabeta(game, [START], 5)) == expected


def test_a_generator_may_yield_with_its_move_on_the_board():
    class Trying(OnBoard):
        def moves(self, board):
            for move in super().moves(board):
                self.push(board, move)
                yield move
                self.pop(board)

    for seed in range(10):
        graph = Graph(seed)
        report = search.alphabeta(Trying(graph), [START], 4)
        assert in_hundreds(report) == graph.minimax(START, 4)


def test_the_learner_and_the_arena_take_boards():
    game, board = OnBoard(Graph(2)), [START]
    game.graph.name = game.name
    model = search.learn(game, board, games=200)
    assert model == search.learn(game.graph, START, games=200)

    def careless(own_board):
        move = game.moves(own_board)[0]
        own_board.clear()
        return move

    referee = arena.Referee(game, board, random_plies=1, depth=7)
    with ThreadPoolExecutor(2) as pool:
        results = arena.run(referee, ["alphabeta", careless], games=8, executor=pool)
    assert not any(results.matchups[0].forfeits)
    assert search.Record(game, board, [1]).state == [START, (1, 1)]
    assert board == [START]


def test_push_may_take_the_roll():
    class DiceNim:
        rolls = {1: 0.5, 2: 0.25, 3: 0.25}

        def moves(self, heaps, roll):
            return range(min(heaps[-1], roll))

        def push(self, heaps, roll, spared):
            heaps.append(heaps[-1] - min(heaps[-1], roll) + spared)

        def pop(self, heaps):
            heaps.pop()

        def key(self, heaps):
            return heaps[-1]

        def outcome(self, heaps):
            return None if heaps[-1] else -1

    assert search.expectiminimax(DiceNim(), [3]).value == 0.25
    assert search.retrograde(DiceNim(), [3]).best_move([3], roll=3) == 0


def test_mistakes_are_named():
    game = OnBoard(Graph(1))
    with pytest.raises(errors.InvalidGameError, match="method copy"):
        search.learn(game, Uncopyable([START]), games=10)

    game.pop = lambda board: None
    with pytest.raises(errors.InvalidGameError, match="pop must undo its push"):
        search.solve(game, [START])
    game.key = None
    with pytest.raises(TypeError, match="method key"):
        search.solve(game, [START])


POISONED_PAWN = "4k3/pp3ppp/2p5/3p4/8/8/PPP2PPP/3QK3 w - - 0 1"


def test_chess_follows_captures():
    board = chess.Board(POISONED_PAWN)
    assert search.alphabeta(Rules(), board, 1).move.uci() == "d1d5"
    for depth in (1, 5):
        assert search.alphabeta(Chess(), board, depth).move.uci() != "d1d5"
    assert board.fen() == POISONED_PAWN and not board.move_stack


def test_chess_finds_a_mate_and_passes_the_check():
    board = chess.Board(
        "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1"
    )
    report = search.alphabeta(Chess(), board, 8)
    assert board.variation_san(report.pv) == "1. Nf6+ gxf6 2. Bxf7#"
    assert search.check(Chess(), board, games=1).plies > 0
