"""Settings of the connections to brokers."""

from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.section import Section


class LinkSettings(Section, frozen=True):
    """The broker that events, summaries and status go to. Without a URL, it is the sensors' broker."""

    url: Annotated[str, Meta(description="mqtt://host:port, mqtts://, ws:// or wss://.")] = ""
    protocol: Annotated[Literal["5", "3.1.1"], Meta(description="The MQTT version.")] = "5"
    username: Annotated[str, Meta(description="The login name, if the broker wants one.")] = ""
    password_file: Annotated[str, Meta(description="A file that holds the password.")] = ""


class BrokerSettings(LinkSettings, frozen=True):
    """The broker that the sensors publish to."""

    url: Annotated[str, Meta(description="mqtt://host:port, mqtts://, ws:// or wss://.")] = (
        "mqtt://localhost:1883"
    )
    topics: Annotated[tuple[str, ...], Meta(min_length=1, description="The topic filters to read.")] = ("#",)
