"""Topics and encodings of what the node sends and takes."""
