"""TLS over memory buffers, so that a handshake never blocks and many records cost one system call."""

import ssl

RECORD_SIZE = 16 * 1024


class Tls:
    """A layer of a `Stream`."""

    def __init__(self, context: ssl.SSLContext, host: str) -> None:
        self._received, self._to_send = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = context.wrap_bio(self._received, self._to_send, server_hostname=host)
        self._ready = False
        self._waiting = b""

    def unwrap(self, data: bytes) -> bytes:
        self._received.write(data)
        records = []
        try:
            self._shake_hands()
            while record := self._session.read(RECORD_SIZE):
                records.append(record)
        except ssl.SSLWantReadError:
            pass
        return b"".join(records)

    def wrap(self, data: bytes) -> bytes:
        self._waiting += data
        try:
            self._shake_hands()
            if self._waiting:
                self._waiting = self._waiting[self._session.write(self._waiting) :]
        except ssl.SSLWantReadError:
            pass
        return self._to_send.read()

    def _shake_hands(self) -> None:
        if not self._ready:
            self._session.do_handshake()
            self._ready = True
