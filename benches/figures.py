"""What the scripts that write a page of figures share."""

import argparse
import json
import platform
import re
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


def add_run_options(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument(
        "--folder",
        type=Path,
        default=ROOT / "runs" / name,
        help="where figures are kept; empty it to measure again",
    )
    parser.add_argument(
        "--only",
        default="",
        help="measure only the figures whose names match this pattern",
    )


def measure_each(
    jobs: Mapping[str, Callable[[], Any]], folder: Path, only: str
) -> dict[str, Any]:
    """Keeps each figure in `folder` at once, so that an interrupted run can go on."""
    folder.mkdir(parents=True, exist_ok=True)

    figures = {}
    for name, job in jobs.items():
        path = folder / f"{name}.json"
        if not path.exists() and re.search(only, name):
            print("measuring", name, flush=True)
            unfinished = path.with_suffix(".part")
            unfinished.write_text(json.dumps(job()))
            unfinished.replace(path)

        figures[name] = json.loads(path.read_text()) if path.exists() else None
    return figures


def cargo(*arguments: object, stdin: str = "") -> str:
    command = ["cargo", "--quiet", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, input=stdin, text=True, check=True, stdout=subprocess.PIPE
    )
    return done.stdout


def cargo_bench(name: str, *arguments: object, games: bool = True) -> Any:
    """The JSON that a benchmark prints. It builds sooner without the two `games`."""
    features = [] if games else ["--package", "oihan", "--no-default-features"]
    features += [] if games else ["--features", "games"]
    return json.loads(cargo("bench", *features, "--bench", name, "--", *arguments))


def processor() -> str:
    details = Path("/proc/cpuinfo")
    text = details.read_text() if details.exists() else ""
    found = re.search(r"model name\s*: (.*)", text)
    return found[1] if found else platform.machine()


def table_row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def match_cells(results: Mapping[str, Any]) -> list[str]:
    """Each player's time a move, the games, and the first player's score."""
    matchup = results["matchups"][0]
    share = matchup["score"]
    milliseconds = [f"{1000 * seconds:.1f}" for seconds in matchup["seconds_per_move"]]

    return [
        " and ".join(milliseconds),
        f"+{matchup['wins']} ={matchup['draws']} −{matchup['losses']}",
        f"{share['mean']:.1%} ({share['low']:.1%} to {share['high']:.1%})",
    ]
