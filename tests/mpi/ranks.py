#!/usr/bin/env python3
"""Runs the MPI example on this machine, with ranks that share one cache. Usage: ranks.py PROGRAM"""
import itertools
import os
import pathlib
import shutil
import struct
import subprocess
import sys
import tempfile

# MPICH's launcher, with ranks that talk over loopback and shared memory alone.
LAUNCH = ["mpiexec.mpich", "-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1"]


def expected(runs):
    counts = [run * 7 % 13 for run in range(runs)]
    ends = struct.pack(f"={runs}Q", *itertools.accumulate(counts))
    return ends + b"".join(bytes([run % 251]) * count for run, count in enumerate(counts))


def launch(folder, ranks, backend, runs):
    command = [*LAUNCH, "-n", str(ranks), sys.argv[1], backend, str(runs), folder / "out"]
    settings = dict(RUNNEL_CACHE_DIR=folder / "cache", UCX_TLS="self,sm")
    return subprocess.run(command, env={**os.environ, **settings}, timeout=600, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def check(folder, ranks, runs):
    done = launch(folder, ranks, "cpu", runs)
    assert done.returncode == 0, done.stdout
    assert all(f"rank {rank} on cpu" in done.stdout for rank in range(ranks)), done.stdout
    assert (folder / "out").read_bytes() == expected(runs), f"{runs} runs on {ranks} ranks differ"


def cached(folder):
    return {file: file.stat().st_ino for file in (folder / "cache").rglob("*") if file.is_file()}


def main(folder):
    check(folder, 2, 400001)  # both fill the empty cache at once
    entries = cached(folder)
    assert entries
    check(folder, 2, 400001)
    assert cached(folder) == entries, "the second run compiled again"
    check(folder, 3, 2)  # one rank has no run, and one has an empty run
    refused = launch(folder, 2, "abacus", 10)
    assert refused.returncode != 0 and "there is no device" in refused.stdout, refused.stdout


if not shutil.which(LAUNCH[0]):
    print("Skipped: there is no MPICH")
    sys.exit(77)
with tempfile.TemporaryDirectory() as name:
    main(pathlib.Path(name))
