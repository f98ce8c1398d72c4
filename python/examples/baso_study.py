"""Is there a better board and army for Baso Xake? Writes docs/baso-study.md.

It uses only the public API, and needs matplotlib. Effort is counted in nodes, so every
game repeats on any machine. Each result is kept in a journal, so the same command
continues a run that was cut off.
"""

import argparse
import pkgutil
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from oihan import baso
from study.charts import draw_gains
from study.experiments import Experiments
from study.journal import Journal
from study.page import page, write_screening
from study.stages import Study, run_study

ROOT = Path(__file__).resolve().parents[2]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--scale", type=float, default=1.0, help="multiplies every number of games"
    )
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--executor",
        metavar="MODULE:NAME",
        help="what to call for an executor to use in place of threads, "
        "such as concurrent.futures:ProcessPoolExecutor",
    )
    parser.add_argument("--journal", type=Path, default=ROOT / "runs/baso-study.sqlite")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs")
    parser.add_argument("--weights", type=Path, help="where to save the winner's")
    return parser.parse_args()


def executor_for(options: argparse.Namespace) -> Executor:
    if options.executor is None:
        # The engine releases the GIL, so threads are enough.
        return ThreadPoolExecutor(options.threads)

    executor: Executor = pkgutil.resolve_name(options.executor)()
    return executor


def publish(study: Study, docs: Path) -> None:
    images = docs / "images"
    images.mkdir(parents=True, exist_ok=True)

    start = baso.Board(variant=study.winner.player.candidate.variant)
    (images / "baso-recommended.svg").write_text(start.svg(), "utf-8")
    draw_gains(study, images / "baso-study.svg")
    write_screening(study, docs / "baso-screening.csv")
    (docs / "baso-study.md").write_text(page(study), "utf-8")


def main() -> None:
    options = parse_options()

    with (
        executor_for(options) as executor,
        closing(Journal(options.journal, executor)) as journal,
    ):
        study = run_study(Experiments(journal, options.scale))

    publish(study, options.docs)
    if options.weights is not None:
        study.winner.player.weights.save(options.weights)


if __name__ == "__main__":
    main()
