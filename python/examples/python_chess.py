"""Chess with python-chess, as a game that moves one board about.

It needs `pip install chess`. Give it a FEN, and it prints the best move.
"""

import sys
from collections.abc import Hashable, Iterable

import chess
from oihan import search

WORTH = {
    chess.PAWN: 100,
    chess.KNIGHT: 320,
    chess.BISHOP: 330,
    chess.ROOK: 500,
    chess.QUEEN: 900,
    chess.KING: 0,
}
CENTRE = chess.SquareSet(0x00003C3C3C3C0000).mask
CENTRE_BONUS = 10


class Rules:
    """All that a search to a fixed depth needs."""

    max_score = 1
    may_be_stuck = False

    def moves(self, board: chess.Board) -> Iterable[chess.Move]:
        return board.legal_moves

    def push(self, board: chess.Board, move: chess.Move) -> None:
        board.push(move)

    def pop(self, board: chess.Board) -> None:
        board.pop()

    def outcome(self, board: chess.Board) -> int | None:
        if any(board.legal_moves):
            return None
        return -1 if board.is_check() else 0

    def key(self, board: chess.Board) -> Hashable:
        return (
            *(board.pawns, board.knights, board.bishops, board.rooks, board.queens),
            *(board.kings, board.occupied_co[chess.WHITE]),
            *(board.turn, board.castling_rights, board.ep_square),
        )

    def evaluate(self, board: chess.Board) -> int:
        def total(colour: chess.Color) -> int:
            material = sum(
                worth * board.pieces_mask(piece, colour).bit_count()
                for piece, worth in WORTH.items()
            )
            central = board.occupied_co[colour] & CENTRE & ~board.kings
            return material + CENTRE_BONUS * central.bit_count()

        return total(board.turn) - total(not board.turn)


class Chess(Rules):
    """The same with captures followed, and with pruning."""

    repetitions_to_draw = 3
    pruning = search.Pruning.all(futility=100)

    def noisy_moves(self, board: chess.Board) -> Iterable[chess.Move]:
        return board.generate_legal_captures()

    def gain(self, board: chess.Board, move: chess.Move) -> int:
        """The piece taken, less the taker if it can be taken back."""
        taken = WORTH[board.piece_type_at(move.to_square) or chess.PAWN]
        taker = WORTH[board.piece_type_at(move.from_square) or chess.PAWN]
        return taken - taker * board.is_attacked_by(not board.turn, move.to_square)

    def is_threatened(self, board: chess.Board) -> bool:
        return board.is_check()

    def pass_(self, board: chess.Board) -> bool:
        """With only pawns left, having to move often hurts."""
        has_piece = bool(board.occupied_co[board.turn] & ~board.pawns & ~board.kings)
        if has_piece:
            board.push(chess.Move.null())
        return has_piece

    def reversible_plies(self, board: chess.Board) -> int:
        return board.halfmove_clock


def main() -> None:
    board = chess.Board(*sys.argv[1:2])
    report = search.alphabeta(Chess(), board, time=1)
    print(f"{board.variation_san(report.pv)} ({report.value} at depth {report.depth})")


if __name__ == "__main__":
    main()
