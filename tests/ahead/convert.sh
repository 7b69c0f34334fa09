#!/usr/bin/env bash
# `runnel convert` writes the same files without a C compiler. Usage: convert.sh RUNNEL
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export RUNNEL_DEVICE=cpu
mkdir with without

# A plain TGA of 40 x 30 grey pixels, in runs.
{ printf '\0\0\3\0\0\0\0\0\0\0\0\0\x28\0\x1e\0\x08\x20'; printf 'aaaaaa\0a\0\0\0\0%.0s' {1..100}; } >given.tga

convert_all() {
    "$1" convert ../given.tga image.rnl
    "$1" convert image.rnl image.tga
    "$1" convert image.tga masks.json
    "$1" convert masks.json masks.npy
    "$1" convert image.tga image.dds --format bc1 --mips
    "$1" convert image.dds image.png
}
(cd with; convert_all "$1")
(cd without; RUNNEL_CC=/nonexistent RUNNEL_CACHE_MIB=0 convert_all "$1")
diff -r with without
