"""Settings of control over MQTT, and of the log."""

from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.section import Section


class RemoteSettings(Section, frozen=True):
    """Settings and requests over MQTT."""

    enabled: Annotated[bool, Meta(description="Whether settings and requests are taken over MQTT.")] = False


class LogSettings(Section, frozen=True):
    """The daemon's log."""

    level: Annotated[Literal["debug", "info", "warning", "error"], Meta(description="The least to log.")] = (
        "info"
    )
