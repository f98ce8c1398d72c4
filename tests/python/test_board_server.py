"""The board's server answers its own page, and refuses everything else."""

import http.client
import json
import signal
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import oihan
import pytest

LOOK = {"revision": 0, "message": {"for": "app", "do": "look"}}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with oihan.board("opening", browser=False, wait=False) as server:
        yield server


def ask(url, name="", body=None, **headers):
    """Sends a request as the page would, but for `headers`. `None` leaves one out."""
    address = urlsplit(url)
    headers = {"Origin": f"http://{address.netloc}"} | headers
    headers = {name: value for name, value in headers.items() if value is not None}
    if isinstance(body, dict):
        body = json.dumps(body)

    connection = http.client.HTTPConnection(address.netloc, timeout=20)
    connection.request(
        "GET" if body is None else "POST", address.path + name, body, headers
    )
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def test_the_page_needs_the_token_and_may_load_nothing_else(server):
    status, page, headers = ask(server.url)
    assert status == 200 and "board.js" in page
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]

    root = server.url.rsplit("/", 2)[0]
    for url in [f"{root}/", f"{root}/{'0' * 32}/", server.url[:-2] + "/"]:
        assert ask(url)[0] == ask(url, "command", LOOK)[0] == 403
    with oihan.board(browser=False, wait=False) as other:
        assert urlsplit(other.url).path != urlsplit(server.url).path


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": None},
    ],
)
def test_a_command_from_anywhere_else_is_refused(server, headers):
    assert ask(server.url, "command", LOOK)[0] == 200
    assert ask(server.url, "command", LOOK, **headers)[0] == 403


def test_requests_are_bounded_and_files_are_not_served(server, tmp_path):
    (tmp_path / "notes.txt").write_text("private")

    assert ask(server.url, "notes.txt")[0] == 404
    for name in ["command", "file"]:
        assert ask(server.url, name, "", **{"Content-Length": str(10**12)})[0] == 413
    # The server may hang up while the rest is still being sent.
    with suppress(ConnectionError):
        assert ask(server.url, Padding="x" * 300_000)[0] == 431
    assert ask(server.url, "command", "{")[0] == 400
    assert ask(server.url)[0] == 200


@pytest.mark.parametrize(
    "message",
    [
        {"for": "analysis", "do": "edit", "edit": {"Turn": 2}},
        {
            "for": "analysis",
            "do": "edit",
            "edit": {"Checker": {"player": 0, "from": 99, "to": 1}},
        },
        {"for": "analysis", "do": "edit", "edit": {"Length": 65535}},
        {"for": "analysis", "do": "paste", "text": "<b>"},
        {"for": "variant", "do": "put", "square": [200, 200]},
        {"for": "variant", "do": "steps", "piece": 9, "steps": 1},
        {"for": "review", "do": "game", "index": 5},
        {"for": "play", "do": "enter", "text": "roll"},
    ],
)
def test_a_wrong_command_gets_a_notice(server, message):
    status, text, _ = ask(server.url, "command", {"revision": 0, "message": message})
    notice = json.loads(text)["regions"]["notice"]
    assert status == 200 and notice and "<b>" not in notice


def test_a_window_that_is_behind_changes_nothing(server):
    clear = {
        "revision": 0,
        "message": {"for": "analysis", "do": "edit", "edit": "Clear"},
    }
    undo = {"revision": 0, "message": {"for": "analysis", "do": "undo"}}

    cleared, refused = (
        json.loads(ask(server.url, "command", it)[1]) for it in (clear, undo)
    )
    assert "another window" in refused["regions"]["notice"]
    assert refused["regions"]["picture"] == cleared["regions"]["picture"]


def test_a_closed_board_no_longer_listens(server):
    server.close()
    with pytest.raises(ConnectionError):
        ask(server.url)


def test_what_cannot_be_opened_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        oihan.board(tmp_path / "missing.mat", browser=False, wait=False)
    with pytest.raises(ValueError, match="XGID"):
        oihan.board("XGID=nonsense", browser=False, wait=False)


def test_a_model_alone_selects_its_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    oihan.search.learn(oihan.games.Kalah(), games=20, file="taught.model")

    with oihan.board(weights="taught.model", browser=False, wait=False) as taught:
        view = json.loads(ask(taught.url, "command", LOOK)[1])
    with oihan.board("kalah", browser=False, wait=False) as named:
        expected = json.loads(ask(named.url, "command", LOOK)[1])
    assert view["regions"]["picture"] == expected["regions"]["picture"]


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for xdg-open")
def test_the_command_gives_the_browser_an_address_that_works_once(command, tmp_path):
    opener = tmp_path / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$1" > opened\n')
    opener.chmod(0o755)
    subprocess.run(["mkfifo", tmp_path / "opened"], check=True)

    with subprocess.Popen(
        [*command, "board"],
        cwd=tmp_path,
        env={"PATH": str(tmp_path)},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            launch_url = (tmp_path / "opened").read_text().strip()

            assert launch_url != url
            assert url.endswith(ask(launch_url)[2]["Location"])
            assert ask(launch_url)[0] == 403
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130
