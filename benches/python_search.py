"""Measures `oihan.search` against searches in Python, in CPU time and in one run.

It needs a release build, and `pip install chess easyAI open_spiel`. Both sides get the
same rules, evaluation and depth, and must find the same values.
"""

import math
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import chess
import easyAI
import numpy as np
import pyspiel
from oihan import search
from open_spiel.python.algorithms import mcts, minimax

sys.path.append(str(Path(__file__).parents[1] / "python/examples"))
import python_chess  # noqa: E402

REPEATS = 3
STARTS = 3
SIMULATIONS = 1000

CHESS_DEPTH = 5
MIDDLE_GAMES = (
    "r1bq1rk1/ppp1npbp/3p1np1/3Pp3/2P1P3/2N2N2/PP2BPPP/R1BQ1RK1 w - - 1 9",
    "r2q1rk1/pp1bppbp/2np1np1/8/3NP3/2N1BP2/PPPQ2PP/2KR1B1R w - - 5 10",
    "r1b2rk1/pp1nqppp/2p1p3/3n4/2BP4/2N1PN2/PP3PPP/2RQK2R w K - 0 11",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "rnb1k2r/ppq1nppp/4p3/2ppP3/3P2Q1/P1P5/2P2PPP/R1B1KBNR w KQkq - 3 8",
)

# To easyAI a win is an evaluation beyond all others.
WIN = 10**6

Cells = tuple[int, ...]
State = tuple[Cells, int | None]


class InARow:
    """Tic-tac-toe or Connect Four, written as plainly as a first attempt would be.

    A state is the cells, 1 for the player to move and -1 for the other, and the last
    cell that was filled.
    """

    max_score = 1

    def __init__(self, rows: int, columns: int, length: int, *, falls: bool) -> None:
        self.columns = columns
        self.falls = falls
        self.start: State = ((0,) * (rows * columns), None)

        self.lines = [
            [(row + down * i) * columns + column + right * i for i in range(length)]
            for row in range(rows)
            for column in range(columns)
            for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
            if row + down * (length - 1) < rows
            and 0 <= column + right * (length - 1) < columns
        ]
        self.lines_through = [
            [line for line in self.lines if cell in line]
            for cell in range(rows * columns)
        ]

    def key(self, state: State) -> Cells:
        cells, _ = state
        return cells

    def moves(self, state: State) -> list[int]:
        cells, _ = state
        places = self.columns if self.falls else len(cells)
        return [place for place in range(places) if not cells[place]]

    def play(self, state: State, cell: int) -> State:
        cells = [-each for each in state[0]]
        if self.falls:
            while cell + self.columns < len(cells) and not cells[cell + self.columns]:
                cell += self.columns
        cells[cell] = -1
        return tuple(cells), cell

    def outcome(self, state: State) -> int | None:
        cells, last = state
        if last is not None:
            for line in self.lines_through[last]:
                if all(cells[cell] == -1 for cell in line):
                    return -1
        return None if 0 in cells else 0

    def evaluate(self, state: State) -> int:
        """A cell is worth the lines through it."""
        cells, _ = state
        pairs = zip(cells, self.lines_through, strict=True)
        return sum(cell * len(lines) for cell, lines in pairs)


class ForEasyAI(easyAI.TwoPlayerGame):  # type: ignore[misc]
    """The same game at easyAI's fastest: moves are taken back, not made on a copy."""

    def __init__(self, game: InARow, state: State) -> None:
        self.game = game
        self.states = [state]
        self.current_player = 1

    def possible_moves(self) -> list[int]:
        return self.game.moves(self.states[-1])

    def make_move(self, move: int) -> None:
        self.states.append(self.game.play(self.states[-1], move))

    def unmake_move(self, move: int) -> None:
        self.states.pop()

    def is_over(self) -> bool:
        return self.game.outcome(self.states[-1]) is not None

    def ttentry(self) -> Cells:
        return self.game.key(self.states[-1])

    def scoring(self) -> int:
        state = self.states[-1]
        outcome = self.game.outcome(state)
        return self.game.evaluate(state) if outcome is None else WIN * outcome


@dataclass(frozen=True)
class Contest:
    """Two ways to value the same states."""

    title: str
    states: list[Any]
    ours: Callable[[Any], float]
    theirs: Callable[[Any], float]
    values_agree: bool = True

    def run(self) -> str:
        ours = measure(self.ours, self.states)
        theirs = measure(self.theirs, self.states)
        if self.values_agree and not np.allclose(ours.values, theirs.values):
            raise AssertionError(f"{self.title}: {ours.values} but {theirs.values}")

        times = f"{ours.seconds:.3f} | {theirs.seconds:.3f}"
        return f"| {self.title} | {times} | {ours.seconds / theirs.seconds:.2f} |"


@dataclass(frozen=True)
class Measurement:
    seconds: float
    values: list[float]


def measure(value_of: Callable[[Any], float], states: list[Any]) -> Measurement:
    """The least CPU time of several runs."""
    least = math.inf
    for _ in range(REPEATS):
        started = time.process_time()
        values = [value_of(state) for state in states]
        least = min(least, time.process_time() - started)
    return Measurement(least, values)


def after_random_play(game: Any, start: Any, plies: int) -> list[Any]:
    lots = random.Random(1)
    states = []

    while len(states) < STARTS:
        state = start
        for _ in range(plies):
            if game.outcome(state) is None:
                state = game.play(state, lots.choice(game.moves(state)))
        if game.outcome(state) is None:
            states.append(state)
    return states


def our_value(game: Any, depth: int, state: Any) -> float:
    report = search.alphabeta(game, state, depth=depth)
    assert report.value is not None
    is_forced = report.win_in or report.loss_in
    return WIN * report.value if is_forced else report.value


def easyai_value(game: InARow, depth: int, has_table: bool, state: State) -> float:
    table = easyAI.TranspositionTable() if has_table else None
    negamax = easyAI.Negamax(depth, tt=table)
    negamax(ForEasyAI(game, state))

    # It adds a thousandth to a value for each ply that was left.
    value: float = negamax.alpha
    return math.copysign(WIN, value) if abs(value) >= WIN else value


def against_easyai() -> Iterator[Contest]:
    tic_tac_toe = InARow(3, 3, 3, falls=False)
    connect_four = InARow(6, 7, 4, falls=True)
    openings = after_random_play(connect_four, connect_four.start, 4)
    cases = [
        ("Tic-tac-toe to the end", tic_tac_toe, [tic_tac_toe.start], 9),
        ("Connect Four, depth 6", connect_four, openings, 6),
        ("Connect Four, depth 8", connect_four, openings, 8),
    ]

    for title, game, states, depth in cases:
        for has_table in (False, True):
            yield Contest(
                f"{title}: easyAI{' with its table' if has_table else ''}",
                states,
                partial(our_value, game, depth),
                partial(easyai_value, game, depth, has_table),
            )


class CapturesFirst(python_chess.Rules):
    def promise(self, board: chess.Board, move: chess.Move) -> int:
        """The most valuable victim, by the least valuable piece."""
        victim = board.piece_type_at(move.to_square)
        return 10 * victim - board.piece_type_at(move.from_square) if victim else 0


def negamax(
    game: CapturesFirst, board: chess.Board, depth: int, alpha: float, beta: float
) -> float:
    outcome = game.outcome(board)
    if outcome is not None:
        return WIN * outcome
    if depth == 0:
        return game.evaluate(board)

    for move in sorted(board.legal_moves, key=lambda it: -game.promise(board, it)):
        board.push(move)
        alpha = max(alpha, -negamax(game, board, depth - 1, -beta, -alpha))
        board.pop()
        if alpha >= beta:
            break
    return alpha


def against_negamax() -> Contest:
    game = CapturesFirst()
    return Contest(
        f"Chess, depth {CHESS_DEPTH}: a plain negamax",
        [chess.Board(fen) for fen in MIDDLE_GAMES],
        partial(our_value, game, CHESS_DEPTH),
        lambda board: negamax(game, board, CHESS_DEPTH, -math.inf, math.inf),
    )


def spiel_states(name: str, plies: int) -> list[Any]:
    start = pyspiel.load_game(name).new_initial_state()
    return after_random_play(search.OpenSpiel(), start, plies)


def our_spiel_value(driver: Callable[..., search.Report], state: Any) -> float:
    value = driver(search.OpenSpiel(), state).value
    assert value is not None
    return value


def spiel_alphabeta(state: Any) -> float:
    value, _ = minimax.alpha_beta_search(state.get_game(), state, maximum_depth=100)
    return float(value)


def spiel_expectiminimax(state: Any) -> float:
    value, _ = minimax.expectiminimax(state, 100, None, state.current_player())
    return float(value)


def spiel_mcts(state: Any) -> float:
    lots = np.random.RandomState(1)
    evaluator = mcts.RandomRolloutEvaluator(1, lots)
    bot = mcts.MCTSBot(state.get_game(), 1.4, SIMULATIONS, evaluator, random_state=lots)
    return float(bot.step(state))


def against_openspiel() -> Iterator[Contest]:
    solve = partial(our_spiel_value, search.solve)
    yield Contest(
        "Solving tic-tac-toe: OpenSpiel's `alpha_beta_search`",
        spiel_states("tic_tac_toe", 0),
        solve,
        spiel_alphabeta,
    )
    yield Contest(
        "Solving 4 by 4 Connect Four: OpenSpiel's `alpha_beta_search`",
        spiel_states("connect_four(rows=4,columns=4)", 2),
        solve,
        spiel_alphabeta,
    )
    yield Contest(
        "Solving Pig to 6 points: OpenSpiel's `expectiminimax`",
        spiel_states("pig(winscore=6,diceoutcomes=3,horizon=9)", 0),
        partial(our_spiel_value, search.expectiminimax),
        spiel_expectiminimax,
    )
    yield Contest(
        f"Connect Four, {SIMULATIONS:,} simulations: OpenSpiel's `MCTSBot` in Python",
        spiel_states("connect_four", 2),
        partial(our_spiel_value, partial(search.mcts, simulations=SIMULATIONS)),
        spiel_mcts,
        values_agree=False,
    )


def main() -> None:
    print("| Task and peer | oihan (s) | Peer (s) | Ratio |")
    print("|---|---|---|---|")
    print(against_negamax().run(), flush=True)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

    for contest in [*against_easyai(), *against_openspiel()]:
        print(contest.run(), flush=True)
    print(f"\nAfter chess, the process had peaked at {megabytes} MB.")


if __name__ == "__main__":
    main()
