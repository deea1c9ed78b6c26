"""Settings of the connections to brokers."""

from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.addresses import check_filter, parse_url
from edgeclust.settings.section import Section

MAX_FILTERS = 256

Url = Annotated[str, Meta(description="mqtt://host:port, mqtts:// (TLS), ws:// or wss:// (WebSockets).")]


class LinkSettings(Section, frozen=True):
    """The broker that events, summaries and status go to. Without a URL, it is the sensors' broker."""

    url: Url = ""
    protocol: Annotated[
        Literal["5", "3.1.1"], Meta(description="The MQTT version. Only 5 tells of a publish that is denied.")
    ] = "5"
    username: Annotated[
        str, Meta(max_length=1024, description="The login name, if the broker wants one.")
    ] = ""
    password_file: Annotated[str, Meta(description="A file that holds the password.")] = ""
    ca_file: Annotated[
        str, Meta(description="The authorities that sign the broker's certificate. Empty: the system's.")
    ] = ""
    cert_file: Annotated[str, Meta(description="A client certificate (PEM), if the broker wants one.")] = ""
    key_file: Annotated[str, Meta(description="Its private key, unless cert_file holds that too.")] = ""
    verify: Annotated[
        bool, Meta(description="Whether the broker's certificate is checked. If not, anyone can pose as it.")
    ] = True
    client_id: Annotated[
        str,
        Meta(max_length=256, description="The daemon's MQTT client id. Empty: made from the node's name."),
    ] = ""
    keepalive: Annotated[
        int, Meta(ge=1, le=65535, description="Seconds between pings. A dead link is noticed within two.")
    ] = 60

    def __post_init__(self) -> None:
        if not self.url:
            if self.username or self.password_file or self._tls_files():
                raise ValueError("url is not set, so the login and certificates here would go unused")
            return
        if not parse_url(self.url).tls and self._tls_files():
            secure = self.url.replace("://", "s://", 1)
            raise ValueError(f"certificates are set, but {self.url!r} has no TLS; did you mean {secure!r}?")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs a cert_file")
        if self.password_file and not self.username:
            raise ValueError("password_file needs a username")

    def _tls_files(self) -> bool:
        return bool(self.ca_file or self.cert_file or self.key_file)


class BrokerSettings(LinkSettings, frozen=True):
    """The broker that the sensors publish to."""

    url: Url = "mqtt://localhost:1883"
    topics: Annotated[
        tuple[str, ...], Meta(min_length=1, max_length=MAX_FILTERS, description="The topic filters to read.")
    ] = ("#",)

    def __post_init__(self) -> None:
        parse_url(self.url)
        super().__post_init__()
        for topic_filter in self.topics:
            check_filter(topic_filter)

    def link(self) -> LinkSettings:
        """All but the topics, which can change without a new connection."""
        return LinkSettings(**{name: getattr(self, name) for name in LinkSettings.__struct_fields__})
