"""Settings of how messages become readings. The built-in conventions have the same schema."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.section import Section

MAX_RULES = 256
MAX_SPANS = 2  # in one topic pattern; matching tries every length of each
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
TOPIC_LEVEL = re.compile(r"[+#]|\{\w+(\.\.\.)?\}|[^+#{}]*")

Text = Annotated[str, Meta(max_length=200)]
Texts = Annotated[tuple[Text, ...], Meta(max_length=256)]
Payload = Literal["object", "list", "value", "numbers", "senml", "influx", "sparkplug"]


class FieldRules(Section, frozen=True):
    """What to do with fields. The lists add to the built-in ones, and win over them."""

    ignore: Annotated[
        Texts, Meta(description='Fields that are not measurements, such as "debug" or "*_raw".')
    ] = ()
    keep: Annotated[
        Texts, Meta(description="Fields to read as they are, though ignored or taken for counters otherwise.")
    ] = ()
    counters: Annotated[
        Texts, Meta(description="Fields that only count up. Each is read as its rate per hour.")
    ] = ()
    missing: Annotated[
        tuple[float, ...], Meta(max_length=16, description="Numbers that stand for no value, such as -200.")
    ] = ()
    time: Annotated[
        Texts,
        Meta(description='Where a payload holds its time, such as "meta.sent"; the first found is used.'),
    ] = ()


class Rule(FieldRules, frozen=True):
    """How to read some topics. What a rule leaves out stays as the built-in conventions have it."""

    topics: Annotated[
        Texts,
        Meta(
            min_length=1,
            description="Topic patterns: + or {name} for a level, # or {name...} for several, * within one.",
        ),
    ] = ("#",)
    when: Annotated[Texts, Meta(description="Keys that the payload must have for the rule to apply.")] = ()
    payload: Annotated[Payload | None, Meta(description="The kind of payload that the rule applies to.")] = (
        None
    )
    name: Annotated[Text | None, Meta(description="What `edgeclust inspect` calls this format.")] = None
    skip: Annotated[
        bool | None, Meta(description="true skips these messages; false reads what would be skipped.")
    ] = None
    device: Annotated[
        Text | None,
        Meta(description='The name of the device, from topic levels and payload keys: "{site}/{serial}".'),
    ] = None
    field: Annotated[
        Text | None,
        Meta(description="The name of a bare value, or the prefix of an object's keys; written like device."),
    ] = None
    each: Annotated[
        Text | None,
        Meta(
            description='Where a payload holds many records: "items", or "nodes.*" with {key} for each key.'
        ),
    ] = None
    values: Annotated[
        Texts, Meta(description='Where a record holds its values; the first found is used. "" is all of it.')
    ] = ()
    join: Annotated[
        bool | None, Meta(description="Whether messages are parts of a reading, to be joined into one.")
    ] = None

    def __post_init__(self) -> None:
        for pattern in self.topics:
            _check_pattern(pattern)
        for template in (self.device or "", self.field or ""):
            if {"{", "}"} & set(PLACEHOLDER.sub("", template)):
                raise ValueError(f"{template!r} has a brace that is not part of a {{name}}")
        if self.device == "":
            raise ValueError("device may not be empty")


class IngestSettings(FieldRules, frozen=True):
    """How messages become readings. `edgeclust inspect` shows the effect."""

    exclude: Annotated[Texts, Meta(description='Topic patterns to skip, such as "zigbee2mqtt/lamp*".')] = ()
    rule: Annotated[tuple[Rule, ...], Meta(max_length=MAX_RULES)] = ()

    def __post_init__(self) -> None:
        for pattern in self.exclude:
            _check_pattern(pattern)


def _check_pattern(pattern: str) -> None:
    levels = pattern.split("/")
    for level in levels:
        if not TOPIC_LEVEL.fullmatch(level):
            raise ValueError(f"in the topic pattern {pattern!r}, +, # and {{name}} must be whole levels")
    if sum(level == "#" or level.endswith("...}") for level in levels) > MAX_SPANS:
        raise ValueError(f"the topic pattern {pattern!r} may have # or {{name...}} only {MAX_SPANS} times")
