"""The variants that are screened: each army on its boards, with each set of powers."""

from dataclasses import dataclass

from oihan import baso

# White's ranks, from its own edge, and the heights of board that they are tried on.
ARMIES = {
    "RWBBWR/PPPPPP": [6, 8],
    "SRWBWRS/PPPPPPP": [7, 9],
    "SRWBBWRS/PPPPPPPP": [6, 7, 8, 10],
    "1RWBBWR1/PPPPPPPP": [8],
    "SRWBBWRS/2PPPP2": [8],
    "PPPPPPPP/SRWBBWRS": [8],
    "SRWBBWRS/PPPPPPPP/2PPPP2": [8],
    "SRWBBBWRS/PPPPPPPPP": [7, 9],
    "SRWRBRWRS/PPPPPPPPP": [8],
    "SRWRBBRWRS/PPPPPPPPPP": [8, 10],
    "SRWRBWBRWRS/PPPPPPPPPPP": [11],
}
POWERS = ["", "B=2"]

# Further powers, which are tried on the usual board alone.
OTHER_POWERS = [
    "B=3",
    "S=SPB",
    "B=2 S=SPB",
    "B=2 W=3 R=4 S=5",
    "S=3",
    "P=2",
    "P=PB",
    "B=2 P=PB",
]


@dataclass(frozen=True)
class Candidate:
    army: str
    height: int
    powers: str

    @property
    def variant(self) -> baso.Variant:
        ranks = self.army.split("/")
        width = sum(int(each) if each.isdigit() else 1 for each in ranks[0])
        between = [str(width)] * (self.height - 2 * len(ranks))

        board = [*(rank.lower() for rank in ranks), *between, *reversed(ranks)]
        return baso.Variant(f"{'/'.join(board)} w {self.powers}")

    @property
    def size(self) -> str:
        return f"{self.variant.width}×{self.height}"


USUAL = Candidate("SRWBBWRS/PPPPPPPP", 8, "")


def candidates() -> list[Candidate]:
    """The usual game is among them."""
    boards = [
        Candidate(army, height, powers)
        for army, heights in ARMIES.items()
        for height in heights
        for powers in POWERS
    ]
    others = [Candidate(USUAL.army, USUAL.height, powers) for powers in OTHER_POWERS]
    return boards + others
