"""The study as a page. Its conclusions are chosen by the figures."""

import csv
import statistics
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from oihan.baso.study import Character, Estimate, gain

from study import stages
from study.candidates import USUAL, Candidate
from study.stages import Finalist, Ladder, Screened, Study, mean_gain, usual_among

TEMPLATE = Path(__file__).with_name("page.template.md")
PIECES = {"P": "pawn", "S": "squirrel", "R": "rabbit", "W": "wolf", "B": "bear"}
SCREENING_COLUMNS = [
    "Variant",
    "Gain, Elo",
    "White's score, %",
    "Draws, %",
    "Plies",
    "Choices",
    "Changes of lead",
    "Weakest animal, pawns",
    "Faults",
]


def table_rows(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def title(candidate: Candidate) -> str:
    text = f"{candidate.army} {candidate.powers}".strip()
    return f"{candidate.size} `{text}`"


def changes(candidate: Candidate) -> str:
    """How it differs from the usual game, as a list."""
    variant = candidate.variant
    usual = USUAL.variant

    if variant.fen == usual.fen:
        lines = ["The board and the army stay as they are."]
    else:
        lines = [f"The board is {candidate.size}, and is set up as drawn."]

    for letter, piece in PIECES.items():
        if variant.steps[letter] != usual.steps[letter]:
            lines.append(f"The {piece} takes up to {variant.steps[letter]} steps.")
        if variant.captures[letter] != usual.captures[letter]:
            *others, last = (f"the {PIECES[each]}" for each in variant.captures[letter])
            lines.append(f"The {piece} captures {', '.join(others)} and {last}.")
    return "\n".join(f"- {line}" for line in lines)


def verdict(advantage: Estimate) -> str:
    if advantage.value > advantage.margin:
        return "**It is deeper than the usual game.**"
    if advantage.value > 0:
        return "**It may be deeper than the usual game, but that is not shown.**"
    return "**Nothing that was tried is shown to be deeper than the usual game.**"


def weakest(finalist: Finalist) -> str:
    """Such as `the bear, at 40 ± 20 Elo to a pawn's 60 ± 10`."""
    values = dict(finalist.values)
    pawn = values.pop("P")
    letter = min(values, key=lambda letter: values[letter].value)
    return f"the {PIECES[letter]}, at {values[letter]:.0f} Elo to a pawn's {pawn:.0f}"


def screened_row(screened: Screened, usual: Screened) -> list[str]:
    character = screened.character
    figures = [
        character.first_score,
        character.draws,
        character.plies,
        character.choices,
    ]
    return [
        title(screened.candidate).replace("`", ""),
        f"{screened.gain:.0f}",
        *(f"{figure.value:.0f}" for figure in figures),
        f"{character.lead_changes.value:.1f}",
        f"{screened.weakest_animal:.1f}",
        ", ".join(screened.faults(usual)),
    ]


def finalist_row(finalist: Finalist) -> list[str]:
    character = finalist.character
    return [
        title(finalist.player.candidate),
        f"{finalist.depth:.0f}",
        f"{character.first_score:.0f}",
        f"{character.draws:.0f}",
        f"{character.plies:.0f}",
        f"{character.choices:.1f}",
        f"{character.lead_changes:.1f}",
    ]


def values_row(finalist: Finalist) -> list[str]:
    values = finalist.values
    cells = (f"{values[each]:.0f}" if each in values else "" for each in PIECES)
    return [title(finalist.player.candidate), *cells]


def ladder_rows(name: str, ladder: Ladder) -> Iterable[list[str]]:
    for nodes, pairs in ladder.items():
        played = list(chain(*pairs))
        character = Character.of(played)
        seconds = statistics.median(max(game.seconds) for game in played)
        yield [
            name,
            f"{nodes:,}",
            f"{seconds:.2g}",
            str(len(played)),
            f"{gain(pairs):.0f}",
            f"{character.draws:.0f}",
            f"{character.plies:.0f}",
        ]


def answer(study: Study) -> dict[str, object]:
    """The template's fields for the opening section."""
    winner = study.winner
    variant = winner.player.candidate.variant
    own = stages.pooled_gain(study.winner_confirmation)
    usual = stages.pooled_gain(study.usual_confirmation)
    advantage = own - usual

    return {
        "text": variant,
        "name": variant.name or f'"{variant}"',
        "verdict": verdict(advantage),
        "winner_gain": own,
        "usual_gain": usual,
        "advantage": advantage,
        "confirming_games": 2 * sum(map(len, study.winner_confirmation.values())),
        "changes": changes(winner.player.candidate),
        "winner": winner.character,
        "usual": study.usual.character,
        "winner_weakest": weakest(winner),
        "usual_weakest": weakest(study.usual),
    }


def write_screening(study: Study, path: Path) -> None:
    usual = usual_among(study.screened)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(SCREENING_COLUMNS)
        table.writerows(screened_row(each, usual) for each in study.screened)


def page(study: Study) -> str:
    finalists = [*study.finalists, study.usual]
    ladders = (ladder_rows(name, ladder) for name, ladder in study.ladders.items())

    return TEMPLATE.read_text("utf-8").format(
        **answer(study),
        stages=stages,
        count=len(study.screened),
        usual_short_gain=study.usual.depth,
        connect_four_gain=mean_gain(study.connect_four),
        ladders=table_rows(chain(*ladders)),
        finalists=table_rows(map(finalist_row, finalists)),
        values=table_rows(map(values_row, finalists)),
    )
