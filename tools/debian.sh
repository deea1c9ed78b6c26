# shellcheck shell=bash disable=SC2034
# Debian roots for the commands that cross-compile or emulate. They are of this machine's own release,
# come from its own mirror (or $DEBIAN_MIRROR), and are kept between runs.
shopt -s inherit_errexit

cache=${EDGECLUST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/edgeclust}
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
mapfile -t debian_libraries < <(sed 's/^/python3-/' "$(dirname "${BASH_SOURCE[0]}")/from-debian.txt")
builder=$cache/builder-$suite  # the virtual environment that builds wheels
wheel_cache=$cache/wheels-$suite
mkdir -p "$cache"

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# need COMMAND PACKAGES
need() {
    command -v "$1" >/dev/null || fail "$1 is missing: apt-get install $2"
}

# Sets the compiler's, Python's and qemu's names for a Debian architecture.
describe_architecture() {
    case $1 in
        amd64) triplet=x86_64-linux-gnu machine=x86_64 emulator=qemu-x86_64-static ;;
        arm64) triplet=aarch64-linux-gnu machine=aarch64 emulator=qemu-aarch64-static ;;
        armhf) triplet=arm-linux-gnueabihf machine=armv7l emulator=qemu-arm-static ;;
        *) fail "$1 is not one of arm64, armhf, amd64" ;;
    esac
}

# debian_root ARCH VARIANT PACKAGE...: prints the path of a root, making it on first use.
debian_root() {
    local arch=$1 variant=$2 root mirror
    shift 2
    root=$cache/$suite-$arch-$(echo "$variant $*" | sha256sum | cut -c1-8)
    if [ ! -d "$root" ]; then
        need mmdebstrap mmdebstrap
        # shellcheck disable=SC2016  # apt expands it
        mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
        [ -n "$mirror" ] || fail "apt knows no Debian mirror; run apt-get update, or set DEBIAN_MIRROR"
        echo "Making a Debian $suite root for $arch in $root" >&2
        rm -rf --one-file-system "$root.partial"
        mmdebstrap --quiet --arch="$arch" --variant="$variant" --include="$*" --skip=check/qemu \
            "$suite" "$root.partial" "$mirror" >&2
        mv "$root.partial" "$root"
    fi
    echo "$root"
}

# Python, its headers and the test tools, only unpacked, so that nothing foreign has to run.
python_root() {
    debian_root "$1" extract python3 libpython3-dev libc6-dev libstdc++6 tzdata \
        "${debian_libraries[@]}" python3-pytest python3-hypothesis
}
