#!/bin/sh
# Sends each incident that opens, and each storm, to a phone through ntfy. Needs mosquitto_sub, jq and curl.
# Usage: notify-phone.sh NTFY_SERVER NTFY_TOPIC [options of mosquitto_sub]
set -eu
server=${1:?the URL of an ntfy server} topic=${2:?a topic on it}
shift 2

# The broker keeps this session, so what happens while the script is stopped is sent when it starts.
mosquitto_sub -t 'edgeclust/+/event' -q 1 -c -i "edgeclust-notify-$(uname -n)" "$@" |
    jq --unbuffered -Rnc --arg topic "$topic" '
        foreach (inputs | fromjson? | objects | select(.state == "open" or .kind == "storm")) as $event
            ([]; .[-999:] + [$event.id]; select(.[:-1] | index([$event.id]) | not) | $event)  # no repeats
        | {topic: $topic, title: "\(if .device == "" then .kind else .device end) on \(.node)", message,
           tags: ["warning"]}' |
    while IFS= read -r notice; do
        printf %s "$notice" | curl -fsS -o /dev/null -m 30 --retry 10 --retry-all-errors -d @- "$server" || true
    done
