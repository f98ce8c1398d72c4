"""Kalah, a game with extra turns and a margin: solved when small, searched when large.

A state is the player to move and the pits. Each side has its houses and then its store,
and the side of the player to move comes first.
"""

from oihan import search

Pits = tuple[int, ...]
State = tuple[int, Pits]


class Kalah:
    def __init__(self, houses: int = 6, seeds: int = 4) -> None:
        self.store = houses
        self.max_score = 2 * houses * seeds

        side = (seeds,) * houses + (0,)
        self.start: State = (0, side + side)

    def player(self, state: State) -> int:
        player, _ = state
        return player

    def moves(self, state: State) -> list[int]:
        _, pits = state
        return [house for house in range(self.store) if pits[house]]

    def play(self, state: State, house: int) -> State:
        player, before = state
        pits = list(before)
        store = self.store

        # Sow the house's seeds one by one, passing over the opponent's store.
        pit = house
        pits[house] = 0
        for _ in range(before[house]):
            pit = (pit + 1) % (len(pits) - 1)
            pits[pit] += 1

        if pit == store:
            return player, tuple(pits)

        # A last seed in an empty house of one's own captures the seeds opposite.
        opposite = 2 * store - pit
        if pit < store and pits[pit] == 1 and pits[opposite]:
            pits[store] += 1 + pits[opposite]
            pits[pit] = pits[opposite] = 0

        return 1 - player, tuple(pits[store + 1 :] + pits[: store + 1])

    def outcome(self, state: State) -> int | None:
        _, pits = state
        store = self.store
        if any(pits[:store]) and any(pits[store + 1 : -1]):
            return None
        return sum(pits[: store + 1]) - sum(pits[store + 1 :])

    def evaluate(self, state: State) -> int:
        _, pits = state
        return pits[self.store] - pits[-1]


def main() -> None:
    small = Kalah(houses=4, seeds=2)
    print(search.check(small, small.start))

    solved = search.solve(small, small.start)
    print(f"With 4 houses of 2 seeds, the first player wins by {solved.value}.")

    full = Kalah()
    report = search.alphabeta(full, full.start, time=1.0)
    print(f"In the full game, {report.depth} plies favour house {report.move}.")


if __name__ == "__main__":
    main()
