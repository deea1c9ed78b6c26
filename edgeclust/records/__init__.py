"""The frozen data that the layers pass to each other."""
