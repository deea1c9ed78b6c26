# Each node's status as Prometheus metrics; the label `sensor` is the node.
# On Debian: apt install prometheus-mqtt-exporter, and copy this to /etc/prometheus/mqtt-exporter.yaml.
mqtt:
  server: tcp://localhost:1883
  topic_path: edgeclust/+/status
  device_id_regex: edgeclust/(?P<deviceid>[^/]+)/status
cache:
  timeout: -1  # an offline node says so only once
metrics:
  - {prom_name: edgeclust_online, mqtt_name: state, type: gauge, help: Whether the node is connected,
     omit_timestamp: true, string_value_mapping: {map: {online: 1, offline: 0}}}
  - {prom_name: edgeclust_open_incidents, mqtt_name: open_incidents, type: gauge, help: Incidents that are open,
     omit_timestamp: true}
  - {prom_name: edgeclust_devices, mqtt_name: devices, type: gauge, help: Devices being watched,
     omit_timestamp: true}
  - {prom_name: edgeclust_readings_total, mqtt_name: readings, type: counter, help: Readings since the start,
     omit_timestamp: true}
  - {prom_name: edgeclust_memory_mebibytes, mqtt_name: memory_mb, type: gauge, help: Resident memory,
     omit_timestamp: true}
  - {prom_name: edgeclust_outbox_messages, mqtt_name: outbox, type: gauge, help: Messages waiting to be sent,
     omit_timestamp: true}
