"""Every format that was ever released opens whole. tools/make_store_fixture.py says what each holds."""

import gzip
from pathlib import Path

import pytest

from edgeclust.runtime.local import node_detail
from edgeclust.runtime.state.store import FILE_NAME, FORMAT
from tests.rig import recovery, thaw
from tools.make_store_fixture import RULES


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_released_format_opens_whole(site, broker, out, number):
    site.state_dir().mkdir()
    packed = Path(__file__).with_name("stores") / f"format-{number}.db.gz"
    (site.state_dir() / FILE_NAME).write_bytes(gzip.decompress(packed.read_bytes()))
    site.daemon(broker, "remote.enabled=true", RULES)
    out.wait_state("online")
    assert (out.json("status")["settings_version"], out.json("status")["problems"]) == (7, [])
    out.wait_opened(1)

    detail = node_detail(site.settings())
    assert [one.state.warm_up == 1 for one in detail.devices] == [True, True, True, True, False]
    assert all(len(one.modes) >= 2 for one in detail.devices[:4])
    history = {one.opened.device[-1]: bool(one.closed) for one in detail.incidents if one.trace.times}
    assert history == {"0": True, "1": False}

    broker.send(thaw(2) + thaw(3))
    out.wait_opened(1, 2, 3)
    broker.send(recovery(1))
    assert out.wait_closed()["id"] == out.opened()[0]["id"]
