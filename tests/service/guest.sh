#!/bin/bash
# Runs at each boot of the virtual machine of tools/test-systemd, in a copy of the checkout.
set -eEuo pipefail
export TERM=dumb
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"; journalctl --no-pager -n 40 -u "edgeclust*"' ERR

settings=/etc/edgeclust/edgeclust.toml

step() { printf '\n== %s (%s s after boot)\n' "$1" "$(cut -d. -f1 /proc/uptime)"; }
property() { systemctl show --value -p "$1" edgeclust; }
logged() { journalctl -u edgeclust -o cat | grep "$1"; }
node() { sed -n 's/^node = "\(.*\)"/\1/p' "$1"; }
status_is() { mosquitto_sub -t "edgeclust/$(node $settings)/status" -C 1 -W 10 | jq -e "$1" >/dev/null; }
models() { edgeclust ask describe site/freezer --json --timeout 60 | jq -ce '.data | [.state.readings, .modes]'; }

eventually() {
    for _ in $(seq 90); do
        "$@" && return
        sleep 2
    done
    return 1
}

# freezer COUNT WARMER
freezer() {
    for i in $(seq "$1"); do
        echo "{\"temperature\": $(($2 - 18)).$((RANDOM % 10)), \"power\": $((i % 40 < 15 ? 110 : 4)).$((RANDOM % 10))}"
    done | mosquitto_pub -t site/freezer -q 1 -l
}

first_boot() {
    step "Install, with signed remote control"
    od -An -N32 -tx1 /dev/urandom | tr -d ' \n' | install -D -m 600 /dev/stdin /etc/edgeclust/secrets/control.key
    tools/install --wheels wheels --broker mqtt://127.0.0.1:1883 --set publish.status_interval=2 \
        --set remote.enabled=true --set remote.key_file=/etc/edgeclust/secrets/control.key
    [[ $(node $settings) = raspberrypi-?????? ]]
    [ "$(ps -o user= -p "$(property MainPID)")" = edgeclust ]
    systemd-analyze security --no-pager --threshold=20 edgeclust | tail -1

    step "Learn"
    eventually status_is '.state == "online" and .compiled'
    freezer 400 0
    eventually status_is '.readings == 400'
    edgeclust status
    systemctl status --no-pager --lines 0 edgeclust
    [[ $(property StatusText) = "Watching 1 device"* ]]

    step "Reload"
    local pid
    pid=$(property MainPID)
    sed -i 's/^status_interval = .*/status_interval = 3/' $settings
    systemctl reload edgeclust
    eventually status_is '.interval == 3'

    step "Reload a bad file"
    echo 'misspelt = 1' >>$settings
    systemctl reload edgeclust && false
    kill -HUP "$pid"
    eventually logged 'Kept the old settings'
    sed -i '$d' $settings
    [ "$(property MainPID)" = "$pid" ]

    step "Push signed settings"
    printf '[detect]\nsensitivity = 1.1\n' >overlay.toml
    edgeclust push overlay.toml --timeout 60
    models | tee models

    step "Upgrade"
    cp $settings settings-before
    echo new >docs/change
    tools/install --wheels wheels
    [ -e /opt/edgeclust/current/docs/change ]
    cmp $settings settings-before
    [ "$(property MainPID)" != "$pid" ]
    [ "$(find /opt/edgeclust/releases -mindepth 1 -maxdepth 1 | wc -l)" = 1 ]

    step "An upgrade that does not start"
    sed -i.good 's/^ExecStart=.*/ExecStart=false/' systemd/edgeclust.service
    tools/install --wheels wheels 2>&1 | tail -1 && false
    mv systemd/edgeclust.service{.good,}
    systemctl is-active edgeclust

    step "Freeze the daemon, and wait for the watchdog"
    pid=$(property MainPID)
    kill -STOP "$pid"
    eventually logged 'Watchdog timeout'
    eventually status_is '.state == "online" and .uptime < 40'
    [ "$(property MainPID)" != "$pid" ]
    systemctl show -p NRestarts -p ActiveState edgeclust

    step "Reboot"
    systemctl reboot
}

second_boot() {
    step "The models and the remote settings are intact"
    eventually status_is '.state == "online" and .settings_version == 1'
    models | cmp - models
    edgeclust status

    step "An incident, with no new warm-up"
    freezer 10 30
    eventually status_is '.open_incidents == 1'
    journalctl -u edgeclust -o cat DEVICE=site/freezer | grep 'anomaly open'

    step "A second instance"
    tools/install --wheels wheels --instance barn --broker mqtt://127.0.0.1:1883 --set 'broker.topics=barn/#'
    systemctl is-active edgeclust@barn
    eventually edgeclust status --config /etc/edgeclust/barn.toml

    step "Uninstall"
    /opt/edgeclust/current/uninstall
    pgrep -u edgeclust && false
    [[ ! -e /opt/edgeclust && -s $settings && -n $(ls /var/lib/edgeclust) ]]
    tools/uninstall --purge
    [ -z "$(find /etc /var/lib /usr/local -name 'edgeclust*')" ]

    printf '\nAll steps passed\n'
    systemctl poweroff
}

if [ -e models ]; then second_boot; else first_boot; fi
