#!/usr/bin/python3
"""Checks `runnel convert` against other programs: `outside.py RUNNEL DATA_FOLDER [TEST]...`.

Pillow and ImageMagick read the DDS files that it writes, and it reads the ones in the data folder.
"""
import csv
import hashlib
import io
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

RUNNEL, DATA = sys.argv[1], Path(sys.argv[2])


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((a.astype(float) - b) ** 2))


def by_pillow(file):
    with Image.open(file) as image:
        return np.array(image)


def by_magick(path):
    png = subprocess.run(["convert", path, "PNG32:-"], check=True, stdout=subprocess.PIPE).stdout
    return by_pillow(io.BytesIO(png))


def as_rgba(pixels):
    """As expected.tsv hashes them: channels that the format lacks are zero, and opaque."""
    pixels = np.atleast_3d(pixels)
    rgba = np.full((*pixels.shape[:2], 4), (0, 0, 0, 255), np.uint8)
    rgba[..., : pixels.shape[2]] = pixels
    return rgba


def relabelled(dds):
    """The same blocks under a header that every Pillow knows. Signed ends move up by 128."""
    is_dx10 = dds[84:88] == b"DX10"
    name = dds[128] if is_dx10 else dds[84:88]
    twins = {b"DXT2": b"DXT3", 72: b"DXT1", 75: b"DXT3", 81: b"ATI1", b"BC5S": b"ATI2"}
    if name not in twins:
        return io.BytesIO(dds)
    blocks = np.frombuffer(dds[148 if is_dx10 else 128 :], "<u8")
    blocks = blocks ^ (0x8080 if name in (81, b"BC5S") else 0)
    return io.BytesIO(dds[:84] + twins[name] + dds[88:128] + blocks.tobytes())


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def convert(self, source, name, *options):
        """Gives the new file, and keeps the line that the command printed."""
        command = [RUNNEL, "convert", source, self.folder / name, *options]
        self.report = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return self.folder / name


class Written(Case):
    def test_other_programs_read_the_same_pixels(self):
        y, x = np.mgrid[:37, :70]
        waves = [128 + 127 * np.sin(x / (9 + c) + y / (14 - c)) for c in range(4)]
        original = np.dstack(waves).astype(np.uint8)
        source = self.folder / "waves.png"
        Image.fromarray(original).save(source)
        for name, channels in {"bc1": 4, "bc2": 4, "bc3": 4, "bc4": 1, "bc5": 2}.items():
            for header in ([], ["--dx10"]) if name == "bc5" else ([],):
                with self.subTest(format=name, header=header):
                    dds = self.convert(source, "a.dds", "--format", name, "--mips", *header)
                    ours = by_pillow(self.convert(dds, "a.png"))
                    np.testing.assert_array_equal(by_pillow(dds), ours)
                    if channels == 4:  # all that ImageMagick 6 reads
                        np.testing.assert_array_equal(by_magick(dds), ours)
                    shown = as_rgba(ours)[..., 3] > 0
                    colours = np.s_[shown, : min(channels, 3)]
                    self.assertGreater(psnr(as_rgba(ours)[colours], original[colours]), 28)


class Shared(Case):
    def test_every_file_decodes_as_expected(self):
        with open(DATA / "expected.tsv") as table:
            rows = [r for r in csv.DictReader(table, delimiter="\t") if r["file"].endswith(".dds")]
        self.assertEqual(len(rows), len(list(DATA.glob("dds/*.dds"))))
        for row in rows:
            with self.subTest(file=row["file"]):
                path, wanted = DATA / row["file"], row["dds_sha256_truncating_decoders_only"]
                ours = as_rgba(by_pillow(self.convert(path, "a.png")))
                self.assertEqual(ours.shape[:2], (int(row["height"]), int(row["width"])))
                if wanted != "-":
                    self.assertEqual(hashlib.sha256(ours.tobytes()).hexdigest(), wanted)
                    continue
                theirs = as_rgba(by_pillow(relabelled(path.read_bytes())))
                if "BC5 signed" in self.report:
                    theirs[..., 2] = 128  # a signed zero
                np.testing.assert_allclose(ours.astype(int), theirs, atol=1, rtol=0)

    def test_a_photo_is_as_good_as_from_the_peers(self):
        stb_dxt, libsquish = 35.31, 35.69  # as bench_bc_photos measures them
        photo = DATA / "photos/coffee.png"
        for quality, floor in {"fast": stb_dxt - 0.2, "default": stb_dxt, "best": libsquish}.items():
            with self.subTest(quality=quality):
                dds = self.convert(photo, "a.dds", "--quality", quality)
                reached = psnr(by_pillow(dds)[..., :3], by_pillow(photo))
                self.assertGreater(reached, floor)
                printed = float(re.search(r"PSNR (\S+) dB", self.report)[1])
                self.assertAlmostEqual(printed, reached, delta=0.006)


if __name__ == "__main__":
    if "Shared" in sys.argv and not DATA.is_dir():
        print(f"Skipped: there is no {DATA}")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
