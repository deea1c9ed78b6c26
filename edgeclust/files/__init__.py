"""Tables and captures: the files that `replay`, `cluster` and `inspect` read."""
