"""The whole of the settings."""

from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from msgspec import Meta

from edgeclust.settings.daemon import HomeAssistantSettings, LimitSettings, PublishSettings, StateSettings
from edgeclust.settings.detection import DetectSettings, DeviceSettings, ModelSettings
from edgeclust.settings.ingest import IngestSettings
from edgeclust.settings.links import BrokerSettings, LinkSettings
from edgeclust.settings.remote import LogSettings, RemoteSettings
from edgeclust.settings.section import Section
from edgeclust.settings.spelling import suggestion

MAX_DEVICE_RULES = 256


class Settings(Section, frozen=True):
    """One validated, immutable configuration."""

    node: Annotated[
        str,
        Meta(
            max_length=64,
            description="This box's name in topics: letters, digits, _ . and -. Empty: its host name.",
        ),
    ] = ""
    timezone: Annotated[
        str,
        Meta(description='The zone of daily routines, such as "Europe/Berlin". Empty: the machine\'s own.'),
    ] = ""
    broker: BrokerSettings = BrokerSettings()
    upstream: LinkSettings = LinkSettings()
    ingest: IngestSettings = IngestSettings()
    model: ModelSettings = ModelSettings()
    detect: DetectSettings = DetectSettings()
    device: Annotated[tuple[DeviceSettings, ...], Meta(max_length=MAX_DEVICE_RULES)] = ()
    publish: PublishSettings = PublishSettings()
    home_assistant: HomeAssistantSettings = HomeAssistantSettings()
    limits: LimitSettings = LimitSettings()
    state: StateSettings = StateSettings()
    remote: RemoteSettings = RemoteSettings()
    log: LogSettings = LogSettings()

    def __post_init__(self) -> None:
        if not all(letter.isalnum() or letter in "_.-" for letter in self.node):
            raise ValueError(f"node: {self.node!r} may hold only letters, digits, _ . and -")
        if self.timezone:
            _check_zone(self.timezone)

    @property
    def upstream_link(self) -> LinkSettings:
        """The broker that the node's own topics are on."""
        return self.upstream if self.upstream.url else self.broker.link()


def _check_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"timezone: {name!r} is unknown{suggestion(name, available_timezones())}") from None
