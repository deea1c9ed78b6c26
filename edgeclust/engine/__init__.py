"""Messages and time in, events out. No socket, file or clock is touched here."""
