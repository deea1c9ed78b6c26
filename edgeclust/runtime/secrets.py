"""Files that hold passwords and keys."""

import os
from pathlib import Path

from edgeclust.errors import UsageError

MAX_SECRET_BYTES = 64 * 1024
MIN_KEY_BYTES = 32


def secret_path(name: str) -> Path:
    """Where a file named in the settings can be read.

    The service's user cannot read /etc/edgeclust/secrets/x. systemd hands it a copy, as the credential
    `secrets_x`, so the same settings serve the service and an administrator's `edgeclust check`.
    """
    path = Path(name)
    if folder := os.environ.get("CREDENTIALS_DIRECTORY"):
        copy = Path(folder, f"{path.parent.name}_{path.name}" if path.parent.name else path)
        if copy.exists():
            return copy
    return path


def read_secret(name: str, setting: str) -> bytes:
    """The file's content, less the line ending that an editor adds."""
    try:
        with secret_path(name).open("rb") as file:
            return file.read(MAX_SECRET_BYTES).rstrip(b"\r\n")
    except OSError as error:
        hint = _permission_advice() if isinstance(error, PermissionError) else ""
        raise UsageError(f"{setting}: cannot read {name}: {error.strerror}{hint}") from None


def _permission_advice() -> str:
    if "INVOCATION_ID" in os.environ and "STATE_DIRECTORY" in os.environ:
        return "; the service is handed the files of /etc/edgeclust/secrets when it starts, so restart it"
    return "; try sudo"


def read_key(name: str) -> bytes | None:
    """The key of signed control, or None if no file is named."""
    if not name:
        return None
    key = read_secret(name, "remote.key_file")
    if len(key) < MIN_KEY_BYTES:
        raise UsageError(
            f"remote.key_file: {name} holds fewer than {MIN_KEY_BYTES} characters; "
            "make a key with `openssl rand -hex 32`"
        )
    return key
