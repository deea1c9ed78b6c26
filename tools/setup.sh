# Sourced by the other commands: makes .venv, with edgeclust compiled in place, on a bare Debian machine.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian packages that are missing. Elsewhere, they are the user's to provide.
need_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() sudo=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs edgeclust with the named extras, unless that was done since its sources last changed.
need_edgeclust() {
    local stamp=".venv/installed-$1"
    need_packages python3 python3-venv python3-dev gcc libc6-dev
    [ -x .venv/bin/pip ] || python3 -m venv .venv
    if [ ! -e "$stamp" ] || [ -n "$(find edgeclust pyproject.toml setup.py -newer "$stamp" \
        \( -name '*.py' -o -name '*.pxd' -o -name pyproject.toml \) -print -quit)" ]; then
        echo "Compiling edgeclust, which takes a minute or two" >&2
        .venv/bin/pip install --quiet --editable ".[$1]"
        touch "$stamp"
    fi
}
