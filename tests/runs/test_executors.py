"""One suite for both back ends, then what only a cluster can suffer. Every socket is on loopback."""

import math
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from dask import config
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st
from toys import Hands

from sparmate.api.matches import match
from sparmate.api.training import train
from sparmate.base.errors import InputError, SparmateError
from sparmate.runs import cluster
from sparmate.runs.executors import open_executor
from sparmate.training.matches.playing import chunk_size

DUEL = Path(__file__).parents[2] / "examples" / "duel" / "game.toml"


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as dask, Client(dask) as client:  # a default client must not get our work
        yield client


@pytest.fixture
def address(client):
    client.wait_for_workers(2, timeout=60)
    return client.scheduler.address


@pytest.fixture(params=["threads", "cluster"])
def where(request):
    return {"workers": 2} if request.param == "threads" else {"cluster": request.getfixturevalue("address")}


@pytest.fixture
def executor(where):
    with open_executor(**where) as executor:
        yield executor


def test_results_come_in_order_however_long_each_takes(executor):
    def slow_first(base, item):
        time.sleep(0.1 * (item == 0))
        return base + item

    assert executor.workers == 2
    assert list(executor.map(slow_first, 1000, range(50))) == list(range(1000, 1050))
    assert list(executor.map(slow_first, 0, [])) == []


def test_a_change_to_what_is_shared_is_seen(executor):
    shared = [1]
    assert list(executor.map(lambda shared, _: sum(shared), shared, "ab")) == [1, 1]
    shared.append(5)
    assert list(executor.map(lambda shared, _: sum(shared), shared, "ab")) == [6, 6]


@pytest.mark.parametrize("error", [InputError("no such unit", "rush.txt", 4), FileNotFoundError("engine")])
def test_an_error_arrives_as_it_was_raised_and_work_goes_on(executor, error):
    def fail(error, item):
        raise error

    with pytest.raises(type(error), match=str(error)):
        list(executor.map(fail, error, range(9)))
    assert list(executor.map(pow, 2, [3, 4])) == [8, 16]


@pytest.fixture(scope="module")
def opponent(tmp_path_factory):
    return train(
        game=Hands(), out=tmp_path_factory.mktemp("alone"), budget=200, workers=1
    ).opponent.read_bytes()


def test_training_gives_the_same_opponent(where, opponent, tmp_path):
    assert train(game=Hands(), out=tmp_path, budget=200, **where).opponent.read_bytes() == opponent


@pytest.mark.parametrize(
    ("game", "sides"), [(DUEL, "defaults control"), ("skirmish", "balanced soldier-rush")]
)
def test_real_games_give_the_same_matches_and_leave_no_engine_running(where, game, sides):
    alone = match(*sides.split(), game=game, games=12, workers=1)
    assert match(*sides.split(), game=game, games=12, **where).games == alone.games
    children = psutil.Process().children(recursive=True)
    assert not [one for one in children if one.status() != "zombie" and "duel.py" in one.cmdline()]


def test_a_worker_killed_halfway_changes_nothing(client, address, opponent, tmp_path):
    victims = [psutil.Process(min(client.run(os.getpid).values()))]

    def kill_one(task, done, total):
        if victims and done > total / 2:
            victims.pop().kill()

    trained = train(game=Hands(), out=tmp_path, budget=200, cluster=address, progress=kill_one)
    assert not victims
    assert trained.opponent.read_bytes() == opponent


@pytest.mark.parametrize("killed", [False, True])
def test_each_worker_loads_a_game_once_and_closes_it_at_the_end(client, address, tmp_path, killed):
    class Diary:
        def __init__(self, folder):
            self.folder = folder
            self.write("loaded")

        def write(self, word):
            with (self.folder / str(os.getpid())).open("a") as file:
                print(word, file=file)

        def close(self):
            self.write("closed")

        def __reduce__(self):
            return Diary, (self.folder,)

    def diaries():
        return [(tmp_path / str(pid)).read_text().split() for pid in pids]

    diary = Diary(tmp_path)
    with open_executor(cluster=address) as executor:
        pids = {pid for _ in range(5) for pid in executor.map(lambda *_: os.getpid(), diary, range(20))}
        if killed:  # all that the cluster sees of a killed command is the end of its connection
            executor._client.close()
    deadline = time.monotonic() + 20 * killed
    while diaries() != [["loaded", "closed"]] * len(pids) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert diaries() == [["loaded", "closed"]] * len(pids)


@given(st.integers(1, 5000), st.integers(1, 9), st.integers(1, 200), st.floats(0, 1000))
def test_tasks_reach_every_worker_and_are_long_where_the_batch_allows(matches, workers, batch, worthwhile):
    size, share = chunk_size(matches, workers, batch, worthwhile), math.ceil(matches / workers)
    assert max(1, int(min(worthwhile, share)) / 2) <= size <= min(share, max(batch, worthwhile))


def test_a_game_that_cannot_be_sent_says_so(address):
    with open_executor(cluster=address) as executor, pytest.raises(InputError, match="__reduce__"):
        list(executor.map(max, threading.Lock(), [1]))


def test_another_release_on_the_cluster_is_refused(address, monkeypatch):
    here = threading.get_ident()
    monkeypatch.setattr(cluster, "version", lambda _: "2.0" if threading.get_ident() == here else "1.0")
    with pytest.raises(SparmateError, match=r"scheduler has Sparmate 1\.0; install Sparmate 2\.0 on every"):
        cluster.ClusterExecutor(address)


def test_a_task_that_ends_its_workers_is_given_up(client, address, monkeypatch):
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    with open_executor(cluster=address) as executor, pytest.raises(SparmateError, match="workers were lost"):
        list(executor.map(lambda *_: os._exit(1), None, [1]))


@pytest.mark.parametrize("typed", ["", "127.0.0.1", "http://127.0.0.1:0", "tcp://:0", "127.0.0.1:99999"])
def test_a_malformed_address_is_bad_input(cli, typed):
    outcome = cli("match", "balanced", "balanced", f"--cluster={typed}")
    assert (outcome.status, "tcp://HOST:PORT" in outcome.err) == (2, True)


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SparmateError, match="cannot reach a Dask scheduler"):
            cluster.ClusterExecutor(f"127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize(
    ("scheme", "settings", "cause"),
    [
        ("tls", {}, "no TLS certificate"),
        ("tcp", {"distributed.comm.require-encryption": True}, "write tls://"),
        ("tls", {f"distributed.comm.tls.{key}": "lost.pem" for key in ("ca-file", "client.cert")}, "files"),
    ],
)
def test_faults_in_tls_settings(address, scheme, settings, cause):
    with config.set(settings), pytest.raises(InputError, match=cause):
        cluster.ClusterExecutor(address.replace("tcp", scheme))


def test_no_workers_at_the_start_or_later_and_a_lost_scheduler(monkeypatch):
    for name in ("FIRST_WORKER_SECONDS", "NO_WORKER_SECONDS"):
        monkeypatch.setattr(cluster, name, 1.0)
    with local_cluster(0) as dask:
        with pytest.raises(SparmateError, match="has no workers; start one with: dask worker tcp://"):
            cluster.ClusterExecutor(dask.scheduler_address)
        monkeypatch.setattr(cluster.ClusterExecutor, "_greet", lambda self: None)  # as if they had left
        with open_executor(cluster=dask.scheduler_address) as executor:
            with pytest.raises(SparmateError, match="every worker has gone"):
                list(executor.map(max, 1, [1]))
            dask.close()
            with pytest.raises(SparmateError, match="the scheduler has gone"):
                list(executor.map(max, 1, [1]))


@pytest.mark.parametrize("fault", [RuntimeError, TimeoutError, AssertionError])
def test_a_fault_in_leaving_the_cluster_hides_no_error(address, monkeypatch, fault):
    with pytest.raises(ZeroDivisionError), open_executor(cluster=address) as executor:
        close = executor._client.close

        def close_badly():
            monkeypatch.undo()
            close()
            raise fault

        monkeypatch.setattr(executor._client, "close", close_badly)
        list(executor.map(divmod, 1, [0]))


def test_the_missing_extra_is_named():
    hide = "import sys; sys.modules['distributed'] = None; import sparmate.runs.cluster"
    error = subprocess.run([sys.executable, "-c", hide], capture_output=True, text=True).stderr
    assert 'InputError: a cluster needs Dask; install Sparmate with its extra, "sparmate[cluster]"' in error
