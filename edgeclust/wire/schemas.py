"""JSON Schemas of all that a node publishes or takes, generated from the record types."""

from typing import Any

import msgspec

from edgeclust.records.control import Description, Desired, Listing, Outcome, Reported, Request, Response
from edgeclust.records.events import Event
from edgeclust.records.home_assistant import EntityEvent, EntityState
from edgeclust.records.status import Status
from edgeclust.records.summaries import Summary

DIALECT = "https://json-schema.org/draft/2020-12/schema"
MESSAGES: dict[str, tuple[str, type]] = {  # name: its topics under `edgeclust/<node>/`, and its record
    "event": ("event", Event),
    "status": ("status", Status),
    "summary": ("summary/#", Summary),
    "config-desired": ("config/desired", Desired),
    "config-reported": ("config/reported", Reported),
    "request": ("request/+", Request),
    "response": ("response/+", Response),
    "home-assistant-state": ("ha/+/state", EntityState),
    "home-assistant-event": ("ha/+/fired", EntityEvent),
}
RESPONSE_DATA = (Listing, Description, Outcome)


def schema(name: str) -> dict[str, Any]:
    topics, record = MESSAGES[name]
    data = RESPONSE_DATA if record is Response else ()
    (root, *choices), definitions = msgspec.json.schema_components([record, *data])
    if choices:  # msgspec takes no union of untagged records, so the record leaves this open
        definitions[record.__name__]["properties"]["data"] = {"anyOf": [*choices, {"type": "null"}]}
    if mode := definitions.get("Mode"):  # NaN, for a feature that the mode never saw, is null in JSON
        for values in ("center", "spread"):
            mode["properties"][values]["items"] = {"type": ["number", "null"]}
    return {"$schema": DIALECT, "title": f"edgeclust/+/{topics}", **root, "$defs": definitions}
