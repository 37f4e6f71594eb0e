"""Fetching a point from a real Dask cluster, whose worker may die just after it has finished."""

import asyncio
import time
from types import SimpleNamespace

import pytest
from distributed import Client, LocalCluster

from kemflow import ToolError
from kemflow.sweeping.workers import cluster

JOB = SimpleNamespace(point=SimpleNamespace)


class TimeoutOfPython310Error(Exception):
    """There, asyncio's is not the built-in one."""


@pytest.fixture
def client():
    here = {"host": "127.0.0.1", "protocol": "tcp://", "scheduler_port": 0}
    here |= {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(processes=False, n_workers=1, threads_per_worker=1, **here) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_a_result_that_dies_with_its_worker_is_computed_again(client, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_S", 0.2)
    future = client.submit(tuple, ["a point", "its log"])
    future.result(timeout=60)
    fetch, remote = future.result, cluster._Remote(JOB, future, time.monotonic() + 600)

    def after_the_workers_death(timeout):
        del future.result
        client.sync(client.cluster.workers[0].close)
        while future.status == "finished" and time.monotonic() < remote.deadline:
            time.sleep(0.01)
        return fetch(timeout=timeout)

    future.result = after_the_workers_death
    assert not remote.done()
    monkeypatch.undo()
    client.cluster.scale(2)
    future.result(timeout=60)
    assert remote.done()
    assert remote.result() == ("a point", "its log")


def timing_out(*_, **__):
    raise asyncio.TimeoutError


def test_asyncios_time_out_is_a_time_out(monkeypatch):
    monkeypatch.setattr(asyncio, "TimeoutError", TimeoutOfPython310Error)
    future = SimpleNamespace(done=lambda: False, result=timing_out)
    remote = cluster._Remote(JOB, future, time.monotonic() - 1)
    assert remote.done()
    assert remote.result()[0].problem == "no worker gave its result in time"

    monkeypatch.setattr("distributed.Client", lambda *_, **__: SimpleNamespace(submit=timing_out))
    with pytest.raises(ToolError, match="head gave no answer in"):
        cluster.ClusterPool("head", None).tool_versions(None)
    monkeypatch.setattr("distributed.Client", timing_out)
    with pytest.raises(ToolError, match="cannot reach a Dask scheduler"):
        cluster.ClusterPool("head", None)
