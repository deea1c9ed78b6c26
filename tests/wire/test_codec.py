from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgeclust.records.summaries import Mode, Summary
from edgeclust.wire.codec import summary_publication
from edgeclust.wire.topics import device_topic

NAMES = st.text(st.sampled_from("ab/+#%\0\n\x7f\x85\uffff é{"), min_size=1, max_size=12)


def summary(modes):
    return Summary(
        device="plant/pump-12",
        time=datetime(2027, 1, 1, tzinfo=UTC),
        features=("temperature", "pressure", "current", "vibration"),
        clusters=tuple(Mode(n, 0.125, (1.5, 2.5, 3.5, n), (0.25,) * 4) for n in range(modes)),
        readings=10**9,
        outliers=10**5,
    )


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
def test_a_summary_decodes_to_itself(encoding):
    publication = summary_publication("shed", summary(2), encoding)
    assert publication.topic == "edgeclust/shed/summary/plant/pump-12" and publication.retain
    assert getattr(msgspec, encoding).decode(publication.payload, type=Summary) == summary(2)


def test_a_summary_of_four_features_keeps_its_first_modes_within_500_bytes():
    payload = summary_publication("shed", summary(8), "msgpack").payload
    assert len(payload) < 500
    assert msgspec.msgpack.decode(payload, type=Summary).clusters == summary(5).clusters


@given(NAMES, NAMES)
def test_any_name_gives_a_legal_topic_of_its_own(name, other):
    topic = device_topic("shed", "summary", name)
    assert topic.isprintable() and not {"+", "#"} & set(topic) and topic.count("/") <= 7
    assert (topic == device_topic("shed", "summary", other)) == (name == other)
