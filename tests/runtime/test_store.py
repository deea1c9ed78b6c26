import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from textwrap import dedent

import pytest

from edgeclust.errors import EdgeclustError
from edgeclust.records.events import Event, Incident, Trace
from edgeclust.records.messages import Message
from edgeclust.runtime.state.keeper import Keeper, restore
from edgeclust.runtime.state.outbox import Outbox
from edgeclust.runtime.state.store import FILE_NAME, MAX_INCIDENTS, UNWRITTEN_HISTORY_BYTES, Store
from tests.engine.pumps import LEARNED, at, fever, new_engine, traffic, trained
from tools.sample_payloads import PERIOD, START, sparkplug


def incident(number, rows=1):
    time = datetime(2027, 1, 1, tzinfo=UTC)
    opened = Event(
        id=str(number), device="d", kind="anomaly", state="open", time=time, score=1, message="", features=()
    )
    return Incident(opened, None, Trace([0.5] * rows, {}))


def keeper_of(engine, store):
    return Keeper(store, engine, Outbox(store, 2**20), restore(engine, store), lambda: None)


def test_commits_survive_one_crash_after_another(tmp_path):
    script = """
        import os, pathlib, sys
        from edgeclust.runtime.state.store import Store
        store = Store(pathlib.Path(sys.argv[1]))
        store.put("count", store.get("count") + b"+")
        store.commit()
        os._exit(0)
    """
    with closing(Store(tmp_path)) as store:
        store.put("count", b"")
        store.commit()
    (tmp_path / f"{FILE_NAME}-wal").touch()  # as a crash before the first write leaves it
    for _ in range(2):
        subprocess.run([sys.executable, "-c", dedent(script), tmp_path], check=True)
    assert Store(tmp_path).get("count") == b"++"


def test_history_keeps_the_newest_and_a_close_replaces_its_opening(tmp_path):
    with closing(Store(tmp_path)) as store:
        for number in range(MAX_INCIDENTS + 50):
            store.record(incident(number))
        store.commit()
        store.record(incident(100, rows=2))
        found = list(store.incidents())
    assert len(found) == MAX_INCIDENTS and found[0] == incident(100, rows=2)
    assert (found[1].opened.id, found[-1].opened.id) == (str(MAX_INCIDENTS + 49), "50")


def test_an_incident_that_outlasts_the_history_still_closes_with_its_readings(tmp_path):
    engine = trained([0])
    (opened,) = engine.handle(fever([0]))
    with closing(Store(tmp_path)) as store:
        keeper_of(engine, store).save_all(0)
        for number in range(MAX_INCIDENTS):
            store.record(incident(number))
        store.commit()
        assert not list(store.incidents(opened.device))
    with closing(Store(tmp_path)) as store:
        keeper = keeper_of(engine := new_engine(), store)
        assert [one.opened for one in engine.open_incidents()] == [opened]
        engine.set_listening(True, at(LEARNED + 5))
        engine.handle(traffic([0], range(LEARNED + 5, LEARNED + 300)))
        keeper.save_all(0)
        (kept,) = store.incidents(opened.device)
    heat = kept.trace.values["bearing"]
    assert (kept.opened, kept.closed.reason) == (opened, "recovered") and heat[0] < 45 and max(heat) > 80


def test_sparkplug_aliases_do_not_wait_for_a_snapshot(tmp_path):
    def report(step):
        return [Message(*sent, at(step)) for sent in sparkplug(0, START + step * PERIOD, {"flow": 1.5})]

    with closing(Store(tmp_path)) as store:
        keeper = keeper_of(engine := new_engine(), store)
        keeper.advance(0, at_once=False)
        engine.handle(report(0))
        keeper.advance(10, at_once=False)
        keeper.advance(keeper.due, at_once=False)
    restore(engine := new_engine(), Store(tmp_path))
    engine.handle(report(1))
    engine.finish()
    assert engine.readings == 1


def test_history_that_cannot_be_written_waits_within_a_bound(tmp_path):
    store = Store(tmp_path / "later")
    for number in range(50):
        store.record(incident(number, rows=UNWRITTEN_HISTORY_BYTES // 100))
    with pytest.raises(sqlite3.Error):
        store.commit()
    (tmp_path / "later").mkdir()
    store.commit()
    assert [one.opened.id for one in store.incidents()] == [str(number) for number in range(49, 38, -1)]


def test_a_store_that_is_deleted_under_us_is_written_anew(tmp_path):
    engine = trained([0, 1])
    with closing(Store(tmp_path)) as store:
        keeper = keeper_of(engine, store)
        keeper.save_all(0)
        for path in tmp_path.iterdir():
            path.unlink()
        engine.handle(fever([0]))
        keeper.advance(1, at_once=True)
        assert "was deleted" in "".join(keeper.problems(1))
    assert len(list(Store(tmp_path).rows("device"))) == 2


def test_no_damage_stops_the_daemon_or_gives_it_a_wrong_model(tmp_path):
    engine = trained(range(6))
    engine.handle(fever([0]))
    (tmp_path / "whole").mkdir()
    with closing(Store(tmp_path / "whole")) as store:
        keeper_of(engine, store).save_all(0)
        models = dict(store.rows("device"))
    whole, folder = store.path.read_bytes(), tmp_path / "damaged"
    for seed in range(60):
        rng, data = random.Random(seed), bytearray(whole)
        start = rng.choice(
            [rng.randrange(len(data)), rng.randrange(4096), 4096 * rng.randrange(12) + rng.randrange(16)]
        )
        size = rng.choice([1, 1, 16, 4096])
        data[start : start + size] = rng.choice([bytes, rng.randbytes])(size)
        folder.mkdir()
        (folder / FILE_NAME).write_bytes(data[: rng.choice([None, None, None, start + 1])])
        try:
            store = Store(folder)
        except EdgeclustError as error:
            assert "newer" in str(error), seed
        else:
            with closing(store):
                assert dict(store.rows("device")).items() <= models.items(), seed
                keeper = keeper_of(fresh := new_engine(), store)
                list(store.incidents())
                keeper.save_all(0)
                assert not keeper.problems(0)[0], seed
            with closing(Store(folder)) as store:
                assert dict(store.rows("device")).keys() == fresh.devices.keys() and not store.damage, seed
        shutil.rmtree(folder)
