"""Work shared among threads, processes and a Dask cluster equals the local result."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from oihan import arena, baso
from oihan import backgammon as bg

POSITION = bg.Position("XGID=-aBa--D-CB--cB---d-cB-ba--:0:0:1:52:2:4:0:7:10")


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        distributed = pytest.importorskip("dask.distributed")
        cluster = distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        )
        with cluster, distributed.Client(cluster) as client:
            yield client.get_executor()
    else:
        with (
            ThreadPoolExecutor(2)
            if request.param == "threads"
            else ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool
        ):
            yield pool


def test_rollouts(executor):
    engine = bg.Engine()
    for roll_out in (engine.rollout, engine.rollout_plays, engine.rollout_cube):
        assert roll_out(
            POSITION, trials=300, truncate=4, executor=executor
        ) == roll_out(POSITION, trials=300, truncate=4)
    options = {"trials": 1440, "truncate": 4, "target_error": 0.003}
    shared = engine.rollout(POSITION, executor=executor, **options)
    assert shared == engine.rollout(POSITION, **options) and shared.trials < 1440


def test_batches(executor):
    engine = bg.Engine()
    positions = [
        POSITION.after(play).with_dice((die, 3))
        for play in POSITION.legal_plays()
        for die in range(1, 7)
    ]
    assert len(positions) > 64
    assert engine.analyse_many(
        positions, plies=1, executor=executor
    ) == engine.analyse_many(positions, plies=1)
    assert (
        engine.evaluate_many(positions, plies=1, executor=executor)
        == engine.evaluate_many(positions, plies=1)
    ).all()


def test_tournaments_and_resuming(executor, tmp_path):
    game, players, path = (
        arena.BasoXake(nodes=100),
        ["oihan:hash=1", "random", "oihan:level=1"],
        tmp_path / "results.jsonl",
    )
    arena.run(game, players, games=2, results=path)
    shared, local = (
        arena.run(game, players, games=6, results=path, executor=executor),
        arena.run(game, players, games=6),
    )
    assert [game.board for game in shared.games] == [
        game.board for game in local.games
    ] and len(shared.games) == 18
    assert (
        arena.Results.load(path).ratings == local.ratings
        and local.ratings[-1].name == "random"
    )


def test_callables_play_and_forfeit():
    def first_move(board: baso.Board):
        return board.legal_moves[0]

    def cautious(position: bg.Position):
        return (
            position.legal_plays()[0]
            if position.dice
            else "take"
            if position.is_doubled
            else "roll"
        )

    for game, player in [
        (arena.BasoXake(), first_move),
        (arena.Backgammon(length=3), cautious),
    ]:
        results = arena.run(
            game,
            [player, "random", arena.Player("broken", lambda _: 1 / 0)],
            games=4,
            schedule="gauntlet",
        )
        assert [
            (matchup.players[0], matchup.forfeits) for matchup in results.matchups
        ] == [
            (player.__name__, (0, 0)),
            (player.__name__, (0, 4)),
        ]
        assert "ZeroDivisionError" in str(results) and results.matchups[
            1
        ].elo.mean == float("inf")


def test_suites(tmp_path):
    position, path = bg.Position(), tmp_path / "suite.tsv"
    losses = " ".join(
        f"{position.after(play).position_id}={0 if str(play) == '8/5 6/5' else 0.2}"
        for play in position.legal_plays("31")
    )
    path.write_text(
        f"# made up\n{position.position_id}\t31\t{losses}\n{position.xgid}\t0.1\t-0.2\t1\tNo double, take\n"
    )
    assert arena.score_suite(path, "oihan:plies=0").loss.mean == 0
    reckless = arena.score_suite(
        path,
        lambda position: (
            "24/20" if position.dice else "pass" if position.is_doubled else "double"
        ),
    )
    assert reckless.loss.mean == pytest.approx((0.2 + 0.3 + 1.2) / 2)
