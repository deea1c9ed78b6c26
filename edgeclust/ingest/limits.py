"""The bounds on what is read. Input past one is skipped, with a counted reason."""

MAX_PAYLOAD = 256 * 1024  # bytes
MAX_DEPTH = 8  # levels of nesting
MAX_FEATURES = 64  # of one device
MAX_NAME = 200  # characters in the name of a device or a feature
