#!/usr/bin/env python3
"""Checks `runnel convert` on TGA, .rnl and COCO files: `outside.py RUNNEL DATA_FOLDER [TEST]...`.

Pillow, ImageMagick and pycocotools read what it writes, and it reads the files in the data folder.
"""
import csv
import hashlib
import importlib.util
import io
import json
import struct
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

RUNNEL, DATA = sys.argv[1], Path(sys.argv[2])


def skip(reason):
    print("Skipped:", reason)
    sys.exit(77)


# That test runs in a Python that the project's packages do not equip.
for module in ("pycocotools", "numpy", "PIL") if "Pycocotools" in sys.argv[3:] else ():
    if not importlib.util.find_spec(module):
        skip(f"{sys.executable} lacks {module}")

import numpy as np
from PIL import Image


def digest(array):
    return hashlib.sha256(np.ascontiguousarray(array)).hexdigest()


def as_rgba(pixels):
    return np.array(Image.fromarray(pixels).convert("RGBA"))


def picture(*shape):
    random = np.random.default_rng(1)
    pixels = random.integers(0, 256, shape, np.uint8)
    pixels[: shape[0] // 2] = pixels[0, 0]
    pixels[:, 3::5] = pixels[:, :1]
    return pixels


def some_masks():
    y, x = np.ogrid[:47, :61]
    noise = np.random.default_rng(2).random((47, 61)) < 0.5
    return np.array([(x - 20) ** 2 + (y - 30) ** 2 < 400, noise, x + y < 0, x + y >= 0])


def tga(kind, bits, size, data, descriptor=0x20, colour_map=(0, 0, 0)):
    header = struct.pack("<3BHHB4xHHBB", 0, colour_map[1] > 0, kind, *colour_map, *size, bits, descriptor)
    return header + bytes(data)


class Converting(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def saved(self, name, contents):
        path = self.folder / name
        if isinstance(contents, np.ndarray):
            np.save(path, contents)
        else:
            path.write_bytes(contents if isinstance(contents, bytes) else json.dumps(contents).encode())
        return path

    def convert(self, source, name, *options):
        subprocess.run([RUNNEL, "convert", source, self.folder / name, *options], check=True,
                       stdout=subprocess.DEVNULL)
        return self.folder / name

    def read(self, source, *options):
        return np.load(self.convert(source, "read.npy", *options))

    def refused(self, source, message, name="refused.npy", *options):
        run = subprocess.run([RUNNEL, "convert", source, self.folder / name, *options],
                             capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertIn(message, run.stderr)
        self.assertFalse((self.folder / name).exists())

    def same(self, got, expected):
        self.assertEqual(got.shape, np.shape(expected))
        np.testing.assert_array_equal(got, expected)


class Files(Converting):
    def test_pillow_and_imagemagick_read_tga(self):
        for shape in (33, 300), (33, 300, 2), (33, 1100, 3), (1, 1, 4), (33, 300, 4):
            pixels = picture(*shape)
            path = self.convert(self.saved("in.npy", pixels), "out.TGA")
            png = subprocess.run(["convert", path, "PNG32:-"], check=True, stdout=subprocess.PIPE)
            for file in path, io.BytesIO(png.stdout):
                with Image.open(file) as image:
                    self.same(np.array(image.convert("RGBA")), as_rgba(pixels))
            self.same(as_rgba(self.read(path)), as_rgba(pixels))

    def test_tga_from_pillow(self):
        for mode in "L", "LA", "P", "RGB", "RGBA":
            image = Image.fromarray(picture(20, 150, 3)).convert(mode)
            for is_packed, orientation in (False, 1), (True, -1):
                image.save(self.folder / "in.tga", rle=is_packed, orientation=orientation)
                self.same(as_rgba(self.read(self.folder / "in.tga")), np.array(image.convert("RGBA")))

    def test_tga_colours_and_alpha(self):
        extension = struct.pack("<H492xB", 495, 4) + struct.pack("<I4x", 22) + b"TRUEVISION-XFILE.\0"
        for file, expected in [
            (tga(2, 16, (2, 1), [0x1F, 0x80, 0x00, 0x42], 0x21), [[0, 0, 255, 255], [132, 132, 0, 0]]),
            (tga(2, 15, (1, 1), [0xE0, 0x03]), [[0, 255, 0]]),
            (tga(2, 32, (1, 1), [1, 2, 3, 0]), [[3, 2, 1]]),
            (tga(2, 32, (1, 1), [1, 2, 3, 4]), [[3, 2, 1, 4]]),
            (tga(2, 32, (1, 1), [0, 17, 51, 51], 0x28) + extension, [[255, 85, 0, 51]]),
            (tga(1, 16, (1, 1), [1, 2, 3, 4, 5, 6, 1, 1], colour_map=(256, 2, 24)), [[6, 5, 4]]),
        ]:
            self.same(self.read(self.saved("in.tga", file)), [expected])

    def test_bad_tga(self):
        for file, message in [
            (b"short", "header is truncated"),
            (tga(32, 8, (1, 1), [0]), "not a TGA file"),
            (tga(2, 8, (1, 1), [0]), "not 8"),
            (tga(3, 8, (0, 1), []), "no pixels"),
            (tga(10, 32, (65535, 65535), [255] * 500), "cannot hold"),
            (tga(11, 8, (2, 2), [129, 7, 1, 7]), "row 1 is truncated"),
            (tga(11, 8, (2, 2), [132, 7]), "runs past"),
            (tga(1, 8, (1, 1), [1, 2, 3, 1], colour_map=(0, 1, 24)), "outside the colour map"),
        ]:
            self.refused(self.saved("bad.tga", file), message)

    def test_rnl_keeps_type_and_shape(self):
        for pixels in picture(70, 130), picture(9, 70, 4).astype(np.float32), picture(5, 9, 16):
            path = self.convert(self.saved("in.npy", pixels), "out.rnl")
            self.same(self.read(path), pixels)
            self.assertEqual(self.read(path).dtype, pixels.dtype)
        whole = path.read_bytes()
        self.refused(self.saved("cut.rnl", whole[:-1]), "truncated")
        self.refused(self.saved("bad.rnl", whole[:-1] + bytes([whole[-1] ^ 1])), "checksum")
        self.refused(self.saved("in.npy", picture(5, 9, 17)), "up to 16 bytes", "refused.rnl")

    def test_a_float_rnl_is_an_opaque_texture(self):
        pixels = picture(4, 5, 3).astype(np.float32)
        path = self.convert(self.saved("in.npy", pixels), "in.rnl")
        source = self.saved("copy.cl", b"""kernel void copy(read_only image2d_t from, write_only image2d_t to) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, read_imagef(from, at));
        }""")
        subprocess.run([RUNNEL, "run", source, "copy", f"from={path}", "--out", f"to={self.folder}/to.npy"], check=True)
        self.same(np.load(self.folder / "to.npy"), np.dstack([pixels, np.ones((4, 5))]))

    def test_masks_come_back(self):
        masks = some_masks()
        for stored in masks, masks * 255.0, np.asfortranarray(masks):
            path = self.convert(self.saved("in.npy", stored), "masks.json")
            self.same(self.read(path), masks)
        self.same(self.read(path, "--index", "1"), masks[1])
        png = self.convert(path, "one.png", "--index", "0")
        with Image.open(png) as image:
            self.same(np.array(image), masks[0] * 255)
            image.convert("RGBA").save(self.folder / "colour.png")
        for source in png, self.folder / "colour.png":
            self.same(self.read(self.convert(source, "one.json")), masks[:1])
        self.refused(path, "choose one with --index", "refused.png")
        self.refused(self.saved("labels.npy", picture(4, 4)), "one other value", "refused.json")

    def test_forms_of_coco(self):
        listed, string = {"size": [2, 2], "counts": [1, 2, 1]}, {"size": [2, 2], "counts": "04"}
        expected = [[[0, 1], [1, 0]], [[1, 1], [1, 1]]]
        self.same(self.read(self.saved("in.json", listed)), expected[:1])
        self.same(self.read(self.saved("in.json", [listed, string])), expected)
        text = json.dumps({"annotations": [{"segmentation": listed}, {"segmentation": string}]}, indent=1)
        self.same(self.read(self.saved("IN.JSON", ("\ufeff" + text.replace("\n", "\r\n")).encode())), expected)

    def test_bad_coco(self):
        good = {"size": [2, 2], "counts": [4]}
        for contents, message in [
            (b'[{"size": [2, 2], "cou', "invalid or truncated"),
            ([], "no masks"),
            ([good, {"size": [1, 4], "counts": [4]}], "mixed sizes"),
            ([{"segmentation": [[0, 0, 1, 1, 2, 0]]}, good], "1 of 2 annotations are polygons"),
            ([good, {"bbox": []}], "annotation 1 has no run-length mask"),
            (dict(good, size=[100000, 100000]), '"size"'),
            (dict(good, size=[40000, 40000]), "mask 0 is truncated"),
            (dict(good, counts=[5, -1]), "negative"),
            (dict(good, counts=[2**32 - 1, 5]), "more than its pixels"),
            (dict(good, counts=""), "truncated"),
            ([good, dict(good, counts="~")], "from annotation 1, mask 0 has a character"),
        ]:
            self.refused(self.saved("bad.json", contents), message)


class Pycocotools(Converting):
    def test_both_ways(self):
        from pycocotools import mask as coco
        masks = some_masks().astype(np.uint8)
        path = self.convert(self.saved("in.npy", masks), "masks.json")
        ours = [annotation["segmentation"] for annotation in json.loads(path.read_text())]
        self.same(coco.decode(ours), masks.transpose(1, 2, 0))
        theirs = coco.encode(np.asfortranarray(masks.transpose(1, 2, 0)))
        self.assertEqual(ours, [dict(rle, counts=rle["counts"].decode()) for rle in theirs])


class Shared(Converting):
    def table(self, name):
        if not (DATA / name).exists():
            skip(f"{DATA / name} is absent")
        with open(DATA / name, encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def test_tga(self):
        rows = [row for row in self.table("expected.tsv") if row["file"].endswith(".tga")]
        self.assertTrue(rows)
        for row in rows:
            self.assertEqual(digest(as_rgba(self.read(DATA / row["file"]))), row["sha256_rgba8"], row["file"])

    def test_masks(self):
        batches = defaultdict(list)
        for row in self.table("expected_masks.tsv"):
            batches[row["file"], row["width"], row["height"]].append(row)
        files = {name: json.loads((DATA / name).read_text()) for name in {key[0] for key in batches}}
        for (name, _, _), rows in batches.items():
            everything = files[name]["annotations"] if isinstance(files[name], dict) else files[name]
            chosen = [everything[int(row["annotation_index"])] for row in rows]
            masks = self.read(self.saved("batch.json", chosen))
            self.assertEqual([digest(mask) for mask in masks], [row["sha256_u8_rowmajor_0_1"] for row in rows])
            if isinstance(chosen[0]["segmentation"]["counts"], str):
                again = json.loads(self.convert(self.folder / "read.npy", "again.json").read_text())
                self.assertEqual([a["segmentation"] for a in again], [a["segmentation"] for a in chosen])
            else:
                with Image.open(self.convert(DATA / name, "one.png", "--index", rows[0]["annotation_index"])) as image:
                    self.assertEqual(digest(np.array(image.convert("RGBA"))), rows[0]["sha256_rgba8"])


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
