"""Settings of what the daemon holds, stores and sends."""

from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.section import Section

Interval = Annotated[float, Meta(ge=0.05, le=30 * 86400)]


class LimitSettings(Section, frozen=True):
    """Bounds on what the daemon holds."""

    memory_mb: Annotated[
        int, Meta(gt=0, description="The ceiling on the process's resident memory, in MiB.")
    ] = 128
    expire_days: Annotated[
        float, Meta(ge=1, le=36500, description="A device that is silent for this many days is forgotten.")
    ] = 30.0


class PublishSettings(Section, frozen=True):
    """What is sent upstream."""

    status_interval: Annotated[Interval, Meta(description="Seconds between status messages.")] = 300.0
    summary_interval: Annotated[
        Interval,
        Meta(description="Seconds between looks at a device's modes. A summary is sent if they changed."),
    ] = 3600.0
    summary_format: Annotated[Literal["msgpack", "json"], Meta(description="How summaries are encoded.")] = (
        "msgpack"
    )


class StateSettings(Section, frozen=True):
    """Where what was learned is kept."""

    dir: Annotated[
        str,
        Meta(description="The folder of the store. Empty: systemd's, or ~/.local/state/edgeclust/<node>."),
    ] = ""
    save_interval: Annotated[
        Interval | None,
        Meta(description="Seconds between saves of what was learned. Unset: paced to spare an SD card."),
    ] = None


class HomeAssistantSettings(Section, frozen=True):
    """Home Assistant's MQTT discovery."""

    enabled: Annotated[
        bool, Meta(description="Whether devices and node health appear in Home Assistant.")
    ] = False
    prefix: Annotated[str, Meta(pattern=r"^[\w-]+(/[\w-]+)*\Z", description="Its discovery prefix.")] = (
        "homeassistant"
    )
