"""Why a connection failed, in words that say what to change."""

import socket
import ssl

from edgeclust.errors import EdgeclustError
from edgeclust.runtime.mqtt.reader import ProtocolError
from edgeclust.runtime.mqtt.session import RefusedError
from edgeclust.settings.addresses import parse_url
from edgeclust.settings.links import LinkSettings

LOGIN = "it refused the login; check username and password_file"
REFUSALS = {
    "Not authorized": LOGIN,
    "Bad user name or password": LOGIN,
    "Unsupported protocol version": 'it does not speak this MQTT version; try protocol = "3.1.1"',
    "Session taken over": "another client took our id; give each node its own name",
    "Client identifier not valid": "it refused the client id; set client_id",
}


def diagnose(error: OSError | EdgeclustError, link: LinkSettings, was_connected: bool) -> str:
    """A clause about the broker, such as "it refused the login"."""
    match error:
        case EdgeclustError():
            return str(error)
        case RefusedError():
            return REFUSALS.get(str(error), f"it sent us away: {str(error).lower()}")
        case socket.gaierror():
            return f"its host name cannot be looked up ({error.strerror})"
        case ConnectionRefusedError():
            return "nothing listens on that port"
        case TimeoutError():
            return "it stopped answering" if was_connected else "it does not answer"
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message}); {_certificate_advice(error)}"
        case ssl.SSLError():
            reason = (error.reason or "unknown").lower().replace("_", " ")
            if "alert" in reason and ("certificate" in reason or "unknown ca" in reason):
                return f"it wants a client certificate that it trusts ({reason}); check cert_file"
            return f"TLS failed ({reason}){'' if was_connected else '; is this its TLS port?'}"
        case ProtocolError():
            return f"it does not speak MQTT as we do: {error}"
        case ConnectionError() if not was_connected:
            return f"{_plainly(error)} before our login was answered; {_port_advice(link)}"
    return _plainly(error)


def _plainly(error: OSError) -> str:
    return error.strerror.lower() if error.strerror else str(error)


def _certificate_advice(error: ssl.SSLCertVerificationError) -> str:
    if "mismatch" in error.verify_message:
        return "use the host name that it was issued for"
    if "expired" in error.verify_message or "not yet valid" in error.verify_message:
        return "check its dates, and this machine's clock"
    return "name its authority in ca_file"


def _port_advice(link: LinkSettings) -> str:
    if parse_url(link.url).tls:
        return "is this its TLS port, and does it want a client certificate?"
    return "does this port want another of mqtt://, mqtts:// and ws://?"
