"""The report: one self-contained web page, for a node, a replay or a fleet."""
