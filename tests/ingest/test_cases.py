"""Runs every file under cases/, which has a folder for each format. Names and values in them are invented.

A file has `messages` of [second, topic, payload], with "retained" after any that is. A binary payload is
{hex = "…"}. `readings` of [second, device, values] and `skipped` of [topic, why] are all that must come of
them, in order. An [ingest] table gives settings. Second 0 is 2030-03-17T18:00:00Z, or 1900000800.
"""

import pytest

from tests.ingest.case_files import CASES, load
from tests.ingest.feed import Feed


@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_its_readings_and_skips(name):
    case = load(name)
    feed = Feed(**case.get("ingest", {}))
    for second, topic, payload, *retained in case["messages"]:
        feed.send(second, topic, payload, bool(retained))
    expected = [[second, device, pytest.approx(values, 1e-5)] for second, device, values in case["readings"]]
    assert feed.rows() == expected
    assert feed.skipped == case["skipped"]
