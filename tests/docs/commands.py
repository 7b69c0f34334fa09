#!/usr/bin/python3
"""Runs the manual's shell commands, and checks the messages that it quotes."""
import json
import re
import shlex
import shutil
import unittest

import numpy as np

from blocks import CHECKOUT
from session import Session, block, picture


class Run(Session):
    def brightens(self, commands):
        self.save("photo.jpg", picture(40, 60))
        printed = self.shell(commands)
        self.expect("bright.png", np.minimum(self.load("photo.jpg").astype(int) + 40, 255))
        return printed

    def test_the_readme(self):
        self.brightens(block("README.md/runnel.4"))

    def test_images_and_arrays(self):
        x = np.arange(1000, dtype=np.float32)
        self.save("x.npy", x)
        self.save("y.npy", x * x)
        self.assertRegex(self.brightens(block("command.md/run")), r"^compile_ms=\S+\nkernel_ms=\S+\n$")
        self.expect("sum.npy", 2.5 * x + x * x)
        self.assertEqual(self.load("scene.png").shape[:2], (480, 640))
        self.assertGreater(len(np.unique(self.load("scene.png")[240:])), 100)

    def test_a_cuda_kernel(self):
        values = np.arange(1000000, dtype=np.int32) % 1001
        self.copy("reduce.cu")
        self.save("values.npy", values)
        self.shell(block("cuda.md/cuda-c-as-input"))
        self.expect("total.npy", [values.sum()])

    def test_a_reduction(self):
        values = (np.arange(480 * 640) % 1001).astype(np.float32).reshape(480, 640)
        self.save("sum.cl", block("streams.md/stream-kernels"))
        self.save("values.npy", values)
        self.shell(block("streams.md/stream-kernels.3"))
        self.expect("rows.npy", values.sum(axis=1, keepdims=True))

    def test_the_guide(self):
        self.save("edges.cl", block("getting-started.md/the-kernels"))
        self.save("photo.png", np.full((400, 600, 3), (200, 100, 0), np.uint8))
        self.assertEqual(self.shell(block("getting-started.md/try-them")), "")
        self.expect("soft.png", np.full((400, 600), 119))
        self.transcript(block("getting-started.md/try-them.2"), status=1)


class Messages(Session):
    def test_a_race(self):
        self.copy("race.cl", "sum.cl")
        self.save("in.npy", np.arange(64, dtype=np.int32))
        self.transcript(block("checking.md/the-checker"), status=1)

    def test_a_wrong_type(self):
        self.copy("mistyped.cl", "blur.cl")
        self.assertEqual(self.shell("runnel translate blur.cl --to c", 1), block("language.md/errors"))

    def test_a_device_without_compute(self):
        self.need("llvmpipe" in self.devices().get("gl", ""), "llvmpipe as the first gl device")
        self.copy("mark.cl")
        self.save("at.npy", np.arange(4, dtype=np.int32))
        printed = self.shell("MESA_GLES_VERSION_OVERRIDE=3.0 runnel run mark.cl mark at=at.npy "
                             "--out marks=marks.npy --device gl", 3)
        self.assertIn(block("modes.md/what-needs-compute"), printed)

    def test_explain(self):
        self.need("vulkan" in self.devices(), "a vulkan device")
        self.transcript(block("command.md/explain"))

    def test_gdb(self):
        start, *typed = block("checking.md/gdb").replace("(gdb) ", "").splitlines()
        self.copy("blur.cl")
        self.save("in.npy", np.ones((2, 8), np.float32))
        lines = ["set breakpoint pending on", *typed,
                 "run run blur.cl gaussian image=in.npy sigma=1 --out result=out.npy", "print x"]
        script = shlex.quote("; ".join(f"echo {shlex.quote(line)}" for line in lines))
        printed = self.shell(f"ln -s build/runnel program\nsh -c {script} | {start}")
        self.assertRegex(printed, r"(?s)Breakpoint 1.* at \S*blur.cl:12\n.*\$1 = 3\n")


class Translate(Session):
    def accepts(self, name, stage):
        self.save(f"shader.{stage}", self.shell(block(name)))
        self.shell(f"glslangValidator shader.{stage}")

    def setUp(self):
        super().setUp()
        self.need(shutil.which("glslangValidator"), "glslang")

    def test_for_opengl(self):
        self.accepts("gl.md/shaders-without-runnel", "comp")
        self.accepts("modes.md/shaders-without-runnel", "frag")

    def test_for_vulkan(self):
        self.need("vulkan" in self.devices(), "a vulkan device")
        self.shell(block("vulkan.md/shaders-without-runnel"))
        self.shell("glslangValidator --target-env vulkan1.2 brighten.comp\n"
                   "spirv-val --target-env vulkan1.2 brighten.spv")

    def test_side_by_side(self):
        command, others = block("porting.md/cuda-compute-shaders-and-opencl-side-by-side").split("# or")
        self.assertIn("__syncthreads()", self.shell(command))
        for target in others.split(","):
            self.assertIn("barrier(", self.shell(re.sub(r"--to \S+", f"--to {target.strip()}", command)))


class Convert(Session):
    def test_a_photo(self):
        photo = CHECKOUT.parent / "shared/data/photos/coffee.png"
        self.need(photo.exists(), "../shared/data")
        shutil.copy(photo, self.folder)
        self.transcript(block("convert.md/runnel-convert.2"), varying=r"\S+ (ms|Mpixel/s|on cpu)")

    def test_masks(self):
        def annotation(counts):
            return {"segmentation": {"size": [2, 2], "counts": counts}}

        results = [annotation("121"), annotation("04")]
        polygons = [{"segmentation": [[0, 0, 1, 0, 1, 1]]}] * 830
        self.save("results.json", json.dumps(results))
        self.save("instances.json", json.dumps({"annotations": [*polygons, annotation([3, 1])]}))
        self.shell(block("convert.md/masks"))
        self.expect("masks.npy", [[[0, 1], [1, 0]], [[1, 1], [1, 1]]])
        self.expect("crowd.png", [[0, 0], [0, 255]])
        self.assertEqual(json.loads((self.folder / "results.json").read_text()), results)

    def test_many_files(self):
        for name, rows in [("a", 32), ("b", 48)]:
            self.save(f"photos/{name}.jpg", picture(rows, 64))
        self.assertEqual(self.shell(block("convert.md/many-files")).count("7 levels"), 2)
        for name in "ab":
            errors = self.load(f"textures/{name}.dds")[..., :3].astype(int) - self.load(f"photos/{name}.jpg")
            self.assertLess(abs(errors).mean(), 8)


class Programs(Session):
    def test_the_opencl_driver(self):
        self.need((self.folder / "build/librunnel-icd.so").exists(), "the OpenCL driver")
        self.assertRegex(self.shell(block("opencl.md/the-opencl-driver")),
                         r"(?s)Number of platforms +1\n +Platform Name +Runnel\n.*FULL_PROFILE")

    def test_a_new_conformance_case(self):
        self.save("my_case.cl", block("testing.md/writing-a-case"))
        self.assertIn("OK ] remainders", self.shell("build/tests/conformance/test_conformance my_case.cl"))
        self.assertIn("min_max_tree", self.shell(block("testing.md/writing-a-case.2")))

    def test_frames_on_queues(self):
        dry_builds = 'cmake() { command cmake "$@" -- -n; }\n'
        self.assertRegex(self.shell(dry_builds + block("queues.md/pinned-buffers.2")),
                         r"on one queue, \S+ on 4 ")


unittest.main()
