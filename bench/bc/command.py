#!/usr/bin/python3
"""Times `runnel convert` from start to exit, beside ImageMagick and nvcompress.

    command.py RUNNEL PHOTO...

The large image is a mosaic of the photos. etcpak, if Python has it, is timed on pixels in memory.
"""
import importlib.util
import itertools
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

EXTENT, TILE = 2048, 256
RUNNEL, PHOTOS = Path(sys.argv[1]).resolve(), sys.argv[2:]
MAGICK = "-define dds:compression=dxt1 -define dds:mipmaps"

# The job, its input and output, Runnel's options, and the peers' whole commands.
JOBS = [
    ("First photo to BC1", "small.png", "out.dds", "",
     [f"convert small.png {MAGICK}=0 out.dds",
      "nvcompress -nocuda -nomips -fast -bc1 small.png out.dds"]),
    ("PNG to BC1, `fast`", "large.png", "out.dds", "--quality fast",
     [f"convert large.png {MAGICK}=0 out.dds",
      "nvcompress -nocuda -nomips -fast -bc1 large.png out.dds"]),
    ("PNG to BC1, `best`", "large.png", "out.dds", "--quality best",
     [f"convert large.png {MAGICK}=0 -define dds:cluster-fit=true out.dds", ""]),
    ("JPEG to BC1 with mipmaps", "large.jpg", "out.dds", "--mips",
     [f"convert large.jpg {MAGICK}=16 out.dds", "nvcompress -nocuda -fast -bc1 large.jpg out.dds"]),
    ("BC1 to PNG", "large.dds", "out.png", "", ["convert large.dds out.png", ""]),
]  # fmt: skip


def rgb(path):
    with Image.open(path) as image:
        return image.convert("RGB")


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((np.array(a, float) - np.array(b)) ** 2))


def median_seconds(action, budget=0.3):
    times = []
    while sum(times) < budget:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run(folder, words):
    subprocess.run(words, cwd=folder, check=True, capture_output=True)


def make_inputs(folder):
    tiles = [
        photo.crop((x, y, x + TILE, y + TILE))
        for photo in map(rgb, PHOTOS)
        for y in range(0, photo.height - TILE + 1, TILE)
        for x in range(0, photo.width - TILE + 1, TILE)
    ]
    mosaic = Image.new("RGB", (EXTENT, EXTENT))
    for place, tile in zip(itertools.product(range(0, EXTENT, TILE), repeat=2), itertools.cycle(tiles)):
        mosaic.paste(tile, place)
    mosaic.save(folder / "large.png")
    mosaic.save(folder / "large.jpg", quality=92)
    rgb(PHOTOS[0]).save(folder / "small.png")
    run(folder, [RUNNEL, "convert", "large.png", "large.dds"])


def cell(folder, words, source, output):
    if not words or not shutil.which(words[0]):
        return ""
    text = f"{median_seconds(lambda: run(folder, words)) * 1e3:.0f} ms"
    if output.endswith(".png"):
        return f"{text}, {(folder / output).stat().st_size / 1e6:.1f} MB"
    return f"{text}, {psnr(rgb(folder / source), rgb(folder / output)):.2f} dB"


def time_etcpak(photo):
    import etcpak

    photo = photo.crop((0, 0, photo.width // 4 * 4, photo.height // 4 * 4))
    arguments = (photo.convert("RGBA").tobytes(), *photo.size)
    seconds = median_seconds(lambda: etcpak.compress_bc1(*arguments), 0.05)
    decoded = Image.frombytes("RGBA", photo.size, etcpak.compress_bc1(*arguments), "bcn", 1)
    rate = photo.width * photo.height / seconds / 1e6
    return f"{psnr(photo, decoded.convert('RGB')):.2f} dB, {rate:.0f} Mpixel/s"


def main(folder):
    make_inputs(folder)
    print("| Job | Runnel | ImageMagick | nvcompress |\n|---|---|---|---|")
    for name, source, output, options, peers in JOBS:
        ours = [RUNNEL, "convert", source, output, *options.split()]
        run(folder, ours)  # compiles its kernels
        cells = [cell(folder, words, source, output) for words in [ours, *map(str.split, peers)]]
        print("|", " | ".join([name, *cells]), "|", flush=True)
    for path in PHOTOS if importlib.util.find_spec("etcpak") else []:
        print(f"etcpak, {Path(path).name}: {time_etcpak(rgb(path))}")


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
