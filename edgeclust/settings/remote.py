"""Settings of control over MQTT, and of the log."""

from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.section import Section


class RemoteSettings(Section, frozen=True):
    """Settings and requests over MQTT, from `edgeclust push` and `edgeclust ask`."""

    enabled: Annotated[bool, Meta(description="Whether they are taken, on the upstream broker alone.")] = (
        False
    )
    key_file: Annotated[
        str,
        Meta(
            description="A file that holds a shared secret of 32 characters or more. "
            "If set, only what is signed with it is taken."
        ),
    ] = ""


class LogSettings(Section, frozen=True):
    """The daemon's log: the journal under systemd, and otherwise standard error."""

    level: Annotated[Literal["debug", "info", "warning", "error"], Meta(description="The least to log.")] = (
        "info"
    )
