"""Work shared among threads, processes or a Dask cluster equals the local result."""

import multiprocessing
import pickle
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import oihan
import pytest
from oihan import arena, errors
from oihan import backgammon as bg

POSITION = bg.Position("XGID=-aBa--D-CB--cB---d-cB-ba--:0:0:1:52:2:4:0:7:10")
WEIGHTS = Path(__file__).parents[1] / "released/0.1.0/backgammon-weights.bin"
WORKERS = 2
BLOCK = 144
QUICKLY = {"truncate": 1, "variance_reduction": False}


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "threads":
        with ThreadPoolExecutor(WORKERS) as pool:
            yield pool
    elif request.param == "processes":
        with ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn")) as pool:
            yield pool
    else:
        distributed = pytest.importorskip("dask.distributed")
        cluster = distributed.LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        )
        with cluster, distributed.Client(cluster) as client:
            yield client.get_executor()


class Scales(Executor):
    """Weighs the tasks on their way to an executor."""

    def __init__(self, executor):
        self.executor = executor
        self.sizes = []

    def submit(self, function, *arguments):
        self.sizes.append(len(pickle.dumps(arguments)))
        return self.executor.submit(function, *arguments)


@pytest.mark.parametrize("method", ["rollout", "rollout_plays", "rollout_cube"])
def test_rollouts(executor, method):
    roll_out = partial(getattr(bg.Engine(), method), POSITION, trials=300, truncate=1)
    assert roll_out(executor=executor) == roll_out()


def test_a_target_error_ends_a_rollout_at_the_same_trial(executor):
    roll_out = partial(bg.Engine().rollout, POSITION, truncate=2)
    target = roll_out(trials=2 * BLOCK).std_error
    shared = roll_out(trials=10**6, target_error=target, executor=executor)

    assert shared.trials <= 2 * BLOCK
    assert shared == roll_out(trials=10**6, target_error=target)


def test_a_stopped_rollout_can_be_repeated(executor):
    roll_out = partial(bg.Engine().rollout, POSITION, trials=12 * BLOCK, **QUICKLY)
    for _ in range(3):
        stop = oihan.Stop()
        stopped = roll_out(
            executor=executor, stop=stop, progress=lambda _, stop=stop: stop.stop()
        )
        assert stopped.trials == BLOCK

    assert roll_out(executor=executor) == roll_out()


def test_a_saved_rollout_is_extended(executor, tmp_path):
    roll_out = partial(bg.Engine().rollout_plays, POSITION, 2, **QUICKLY)
    path = tmp_path / "rollout"
    roll_out(trials=100, file=path)
    scales = Scales(executor)

    extended = roll_out(trials=2 * BLOCK, file=path, executor=scales)
    assert extended == bg.Rollout.load(path) == roll_out(trials=2 * BLOCK)
    assert len(scales.sizes) == 2


def test_a_stop_frees_the_workers(executor):
    stop = oihan.Stop()
    threading.Timer(0.5, stop.stop).start()
    bg.Engine().rollout(POSITION, plies=4, executor=executor, stop=stop)

    # Each task of that rollout would take days.
    assert executor.submit(abs, -7).result(timeout=60) == 7


def test_weights_are_not_sent_with_every_task(executor):
    engine = bg.Engine(weights=WEIGHTS)
    roll_out = partial(engine.rollout, POSITION, trials=30 * BLOCK, **QUICKLY)
    scales = Scales(executor)

    assert roll_out(executor=scales) == roll_out()

    # A delivery can go to a worker that did not ask, and then has to be made again.
    deliveries = [size for size in scales.sizes if size > WEIGHTS.stat().st_size]
    assert len(deliveries) <= 4 * WORKERS


def test_batches(executor):
    engine = bg.Engine()
    positions = [
        POSITION.after(play).with_dice((die, 3))
        for play in POSITION.legal_plays()
        for die in range(1, 7)
    ]
    reports = []

    rankings = engine.analyse_many(
        positions, 1, executor=executor, progress=lambda *counts: reports.append(counts)
    )
    assert rankings == engine.analyse_many(positions, 1)
    assert len(reports) > 1
    assert reports[-1] == (len(positions), len(positions))

    rows = engine.evaluate_many(positions, 1, executor=executor)
    assert rows.tolist() == engine.evaluate_many(positions, 1).tolist()


def test_an_error_in_a_task_is_raised(executor):
    with pytest.raises(errors.InvalidDiceError):
        bg.Engine().analyse_many([bg.Position()], executor=executor)


def test_a_tournament_resumes(executor, tmp_path):
    players = ["oihan:hash=1", "random", "oihan:level=1"]
    run = partial(arena.run, arena.BasoXake(nodes=100), players)
    path = tmp_path / "results.jsonl"

    run(games=2, results=path)
    shared = run(games=6, results=path, executor=executor)
    local = run(games=6)

    assert len(shared.games) == 18
    assert [game.board for game in shared.games] == [game.board for game in local.games]
    assert arena.Results.load(path).ratings == local.ratings
