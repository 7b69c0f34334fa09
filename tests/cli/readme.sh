#!/bin/sh
# Installs the build, compiles the README's C example against the installation, and checks that it
# prints what its comment says. Usage: readme.sh README BUILD_FOLDER COMPILER [FLAG]...
set -eu
readme=$1 build=$2
shift 2

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cmake --install "$build" --prefix "$folder" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$folder" -name runnel.pc)")
export PKG_CONFIG_PATH

sed -n '/^```c$/,/^```$/p' "$readme" | grep -v '^```' >"$folder/example.c"
# shellcheck disable=SC2046 # one word a flag
"$@" -std=c11 -Wall -Wextra -Wpedantic -Werror "$folder/example.c" -o "$folder/example" \
    $(pkg-config --cflags --libs runnel) -Wl,-rpath,"$(pkg-config --variable=libdir runnel)"

sed -n 's|.*; // ||p' "$folder/example.c" >"$folder/promised"
"$folder/example" >"$folder/printed"
test -s "$folder/promised"
diff "$folder/promised" "$folder/printed"
"$folder/bin/runnel" devices | grep '^cpu '
