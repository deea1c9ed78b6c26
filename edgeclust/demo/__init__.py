"""A private broker, simulated sensors and the real daemon, shown live."""
