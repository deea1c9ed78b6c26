"""Numbers that several layers share."""

HOUR = 3600.0
DAY = 86400.0
WEEK = 7 * DAY
LARGEST = 1e100  # a larger value counts as this, so that squares, scaled and summed, stay finite
