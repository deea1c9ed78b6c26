"""From one device's readings to its incidents. docs/detection.md explains the method."""
