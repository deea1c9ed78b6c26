import json
import signal
import time

import pytest

from edgeclust.records.messages import Publication
from edgeclust.runtime.state.outbox import RANKS, Letter, Outbox
from edgeclust.runtime.state.store import Store
from edgeclust.runtime.uplink import BURST, PER_SECOND
from tests.rig import LEARNED, NODE, freezers, patched, thaw, wait_for

SIZE = Letter(0, "updates", Publication("t", b"00")).size()


def emptied(outbox):
    payloads = []
    while letter := outbox.oldest(*RANKS, but=()):
        payloads.append(letter.publication.payload.decode())
        outbox.remove(letter)
    return payloads


def filled(outbox, names):
    for name in names.split():
        rank = next(rank for rank in RANKS if rank[0] == name[0])
        outbox.add(Publication("t", name.encode()), rank)
    return outbox


@pytest.mark.parametrize(
    ("room", "kept", "dropped"),
    [
        (6, "i1 u1 n1 i2 u2 i3", {}),
        (5, "i1 n1 i2 u2 i3", {"updates": 1}),
        (3, "i1 i2 i3", {"updates": 2, "notices": 1}),
        (2, "i2 i3", {"updates": 2, "notices": 1, "incidents": 1}),
    ],
)
def test_it_keeps_order_drops_incidents_last_and_counts(tmp_path, room, kept, dropped):
    outbox = filled(Outbox(Store(tmp_path), room * SIZE), "i1 u1 n1 i2 u2 i3")
    assert (emptied(outbox), outbox.dropped) == (kept.split(), dropped)


def test_it_keeps_only_the_newest_summary_of_a_device(tmp_path):
    outbox = Outbox(Store(tmp_path), 10 * SIZE)
    for topic, payload in ("a", b"a1"), ("b", b"b1"), ("a", b"a2"):
        outbox.add(Publication(topic, payload, retain=True))
    assert (emptied(outbox), outbox.dropped) == (["b1", "a2"], {})


def test_it_survives_a_restart_in_order_even_into_less_room(tmp_path):
    store = Store(tmp_path)
    outbox = filled(Outbox(store, 10 * SIZE), "i1 i2 u1 n1")
    store.commit()
    outbox.remove(outbox.oldest("incidents", but=()))
    filled(outbox, "i3")
    store.commit()
    store.close()
    assert emptied(filled(Outbox(Store(tmp_path), 4 * SIZE), "i4")) == ["i2", "n1", "i3", "i4"]


def test_what_is_accepted_at_once_never_reaches_the_card(tmp_path):
    store = Store(tmp_path)
    emptied(filled(Outbox(store, 10 * SIZE), "u1 u2"))
    assert not store.changed


def test_a_backlog_drains_in_order_at_a_polite_rate(site, broker, out):
    site.state_dir().mkdir()
    store, count = Store(site.state_dir()), BURST + int(PER_SECOND)
    outbox = Outbox(store, 2**20)
    for number in range(count):
        outbox.add(Publication(f"edgeclust/{NODE}/event", b"%d" % number), "incidents")
    store.commit()
    store.close()
    started = time.monotonic()
    site.daemon(broker)
    wait_for("the backlog", lambda: len(out.events) == count)
    assert out.events == list(range(count)) and time.monotonic() - started > 1


def test_events_that_an_acl_denies_are_kept_until_it_lets_them_in(site, broker):
    readable = f"topic read #\ntopic write edgeclust/{NODE}/status\ntopic write edgeclust/{NODE}/summary/#\n"
    far = site.broker(acl=readable)
    out = site.listener(far)
    quick = patched("from edgeclust.runtime import uplink; uplink.LONGEST_RETRY = 0.1")
    daemon = site.trained(broker, out, 3, f'upstream.url="{far.url}"', command=quick)
    broker.send(thaw(2) + thaw(0))
    out.wait_problem(f"does not let us publish to edgeclust/{NODE}/event: not authorized")
    broker.send(thaw(1))
    out.wait_readings(3 * LEARNED + 30)
    assert out.json("status")["outbox"] >= 3 and not out.events and "check its ACL" in daemon.log()

    (far.folder / "acl").write_text("topic readwrite #\n")
    far.process.send_signal(signal.SIGHUP)
    out.wait_opened(0, 1, 2)
    out.wait_healthy()
    assert [event["device"][-1] for event in out.opened()] == ["2", "0", "1"]


@pytest.mark.parametrize(
    ("limit", "protocol"),
    [("max_packet_size", "5"), ("message_size_limit", "5"), ("max_packet_size", "3.1.1")],
)
def test_a_summary_that_the_broker_will_not_take_holds_up_nothing(site, broker, limit, protocol):
    far = site.broker(config=[f"{limit} 2000"])
    out = site.listener(far)
    site.daemon(broker, f'upstream.url="{far.url}"', f'upstream.protocol="{protocol}"')
    out.wait_state("online")
    wide = json.dumps({f"the reading of channel {n}": n for n in range(100)}).encode()
    broker.send([("site/wide", wide)] * LEARNED + freezers(1, range(LEARNED)))
    wait_for("the drop", lambda: out.json("status").get("dropped"))
    out.wait_problem("summary/site/wide")
    wait_for("the other summary", lambda: out.latest.get("summary/site/freezer-0"))
    broker.send(thaw(0))
    out.wait_opened(0)
