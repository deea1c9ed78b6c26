"""The clock of learning, which counts blocks.

A block is a share of a device's life so far, up to eight hours, and never only a few readings. So a young
device learns quickly, and an old one remembers days whether it reports each second or each hour.
"""

FEWEST_READINGS = 20.0
SHARE_OF_LIFE = 0.06
LONGEST = 8 * 3600.0


def block_share(readings: float, gap: float) -> float:
    """How much of a block a reading is worth, after so many readings and a gap of so many seconds."""
    return min(max(1.0 / (SHARE_OF_LIFE * readings), gap / LONGEST), 1.0 / FEWEST_READINGS)
