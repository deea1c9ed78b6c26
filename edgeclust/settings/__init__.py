"""The one definition of every setting: for the file, flags, remote changes and docs."""
