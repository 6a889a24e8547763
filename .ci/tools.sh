# shellcheck shell=bash
# Installs what the other scripts need, on Debian. What is not a Debian package goes under target/tools.

tools=$PWD/target/tools

debian_packages() {
    local missing=() as_root=() package
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_packages NAME PACKAGE... makes $tools/NAME.
conda_packages() {
    local prefix=$tools/$1
    shift
    [ ! -s "$prefix/conda-meta/history" ] || return 0
    command -v micromamba >/dev/null || { echo "micromamba is needed to install $*" >&2 && return 1; }
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
}

step() {
    printf '\n== %s (%d s in)\n' "$1" "$SECONDS"
}
