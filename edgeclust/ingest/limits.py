"""The bounds on what is read. Input past one is skipped, with a counted reason."""

MAX_PAYLOAD = 256 * 1024  # bytes
MAX_TOPIC = 512  # characters
MAX_LEVELS = 32  # of a topic
MAX_NAME = 200  # characters in the name of a device or a feature
MAX_DEPTH = 8  # objects and arrays within each other
MAX_FEATURES = 128  # of one device
MAX_ARRAY = 32  # a longer array inside an object is a waveform or a log, and is left out
MAX_RECORDS = 4096  # in one message
MAX_NEW_KEYS = 1024  # in one message; judging a key for the first time is the costly step
