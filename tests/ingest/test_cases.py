"""Runs every file under cases/, which has a folder for each format. Names and values in them are invented.

A file has `messages` of [second, topic, payload], with "retained" after any that is. A binary payload is
{hex = "…"}. `readings` of [second, device, values] and `skipped` of [topic, why] are all that must come of
them, in order. An [ingest] table gives settings. Second 0 is 2030-03-17T18:00:00Z, or 1900000800.
"""

import tomllib
from pathlib import Path

import pytest

from tests.ingest.site import Site

FOLDER = Path(__file__).with_name("cases")
CASES = {f"{path.parent.name}/{path.stem}": path for path in sorted(FOLDER.glob("*/*.toml"))}


def load(name):
    case = tomllib.loads(CASES[name].read_text("utf-8"))
    for message in case["messages"]:
        payload = message[2]
        message[2] = bytes.fromhex(payload["hex"]) if isinstance(payload, dict) else payload.encode()
    return case


def play(case):
    site = Site(**case.get("ingest", {}))
    for second, topic, payload, *retained in case["messages"]:
        site.send(second, topic, payload, bool(retained))
    return site


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    case = load(name)
    site = play(case)
    expected = [[second, device, pytest.approx(values, 1e-5)] for second, device, values in case["readings"]]
    assert site.rows() == expected
    assert site.skipped == case["skipped"]
