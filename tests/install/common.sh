# Sourced by the scripts beside it: moves to an empty folder outside the checkout.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
checkout=$(realpath "$here/../..")
folder=$(realpath "$(mktemp -d)")
trap 'rm -rf "$folder"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -E
cd "$folder"
export RUNNEL_CACHE_DIR=$folder/cache
unset RUNNEL_DEVICE

# documented NAME: prints that block of the manual.
documented() {
    "$checkout/tests/docs/blocks.py" "$1"
}

# Makes the project user/, with what comes in as the part that gets Runnel and builds `app`.
make_project() {
    cp -r "$here/user" "$checkout/examples/brighten.cl" .
    mv brighten.cl user
    cat >user/documented.cmake
}

# brightens COMMAND...: a build of user/main.c gives the right pixels.
brightens() {
    [ "$("$@")" = "40 140 240 255 in 4 runs" ]
}

# refuses STATUS TEXT COMMAND...
refuses() {
    local status=0
    "${@:3}" >refusal 2>&1 || status=$?
    [ "$status" = "$1" ] && grep -qF "$2" refusal && return
    echo "expected status $1 and '$2', but got $status and: $(cat refusal)" >&2
    return 1
}

# lacks PATTERN FILE...
lacks() {
    local status=0
    grep -E "$@" || status=$?
    [ "$status" = 1 ] # not 2, an error
}
