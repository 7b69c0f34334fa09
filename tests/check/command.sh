#!/usr/bin/env bash
# `runnel run --check` and a session in gdb. Usage: command.sh RUNNEL KERNELS
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
source="$folder/two \"words\".cl"
cp "$2" "$source"
outputs=(--out "a=$folder/a.npy:64" --out "b=$folder/b.npy:64" --local 32)

status=0
"$1" run "$source" past_the_end "${outputs[@]}" --check 2>"$folder/finding" || status=$?
[ $status = 1 ]
grep -F "$source:5:" "$folder/finding"
[ ! -e "$folder/b.npy" ]
"$1" run "$source" sound "${outputs[@]}" --check

cp "$2" "$folder/k.cl"
RUNNEL_DEBUG=1 "$1" run "$source" unset "${outputs[@]}"
RUNNEL_DEBUG=1 ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx -ex 'set breakpoint pending on' \
    -ex 'break k.cl:32 if id == 3' -ex run -ex 'print id' -ex next \
    --args "$1" run "$folder/k.cl" missing_barrier "${outputs[@]}" | tee "$folder/session"
grep -F '$1 = 3' "$folder/session"
grep -E '^33\s+b\[get_global_id' "$folder/session"
