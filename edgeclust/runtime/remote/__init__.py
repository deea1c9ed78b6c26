"""Settings and requests over MQTT: the node's end, and the operator's."""
