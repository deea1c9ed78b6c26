# Open incidents and odd devices, for the textfile collector of Prometheus's node exporter:
#   edgeclust fleet --json | jq -rf prometheus-incidents.jq
def quoted: "\"\(gsub("(?<c>[\\\\\"])"; "\\\(.c)") | gsub("\n"; "\\n"))\"";
def labels: to_entries | map("\(.key)=\(.value | quoted)") | join(",");

"# HELP edgeclust_incident_open An incident that is open",
"# TYPE edgeclust_incident_open gauge",
(.open | map({node, device, kind}) | unique[] | "edgeclust_incident_open{\(labels)} 1"),
"# HELP edgeclust_oddness How unlike its peers a device is; above 1",
"# TYPE edgeclust_oddness gauge",
(.odd[] | "edgeclust_oddness{\({node, device} | labels)} \(.score)")
