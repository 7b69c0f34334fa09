"""A reader's shell, in a scratch folder that looks like a built checkout. RUNNEL_BUILD names the build."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from blocks import BLOCKS, CHECKOUT

BUILD = Path(os.environ["RUNNEL_BUILD"]).resolve()


def block(name):
    return BLOCKS[name].text


def picture(rows=400, columns=600):
    """RGB waves of several lengths, with noise."""
    y, x, channel = np.indices((rows, columns, 3))
    waves = 70 * np.sin(x / (9 + 4 * channel)) * np.cos(y / 23) + 30 * np.sign(np.sin(x * y / 3000))
    return (waves + np.random.default_rng(1).integers(110, 146, x.shape)).astype(np.uint8)


class Session(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ["Makefile", "bench", "examples", "include", "tests"]:
            (self.folder / name).symlink_to(CHECKOUT / name)
        (self.folder / "build").mkdir()
        for made in BUILD.iterdir():
            (self.folder / "build" / made.name).symlink_to(made)
        # With its `build` recipe emptied, make neither installs packages nor rebuilds what is under test.
        self.environment = {**os.environ, "HOME": str(self.folder), "MAKEFLAGS": "build= BUILD=build",
                            "PATH": f"{BUILD}:{os.environ['PATH']}", "RUNNEL_DEVICE": "cpu"}

    def shell(self, commands, status=0):
        """Gives what they print on both streams. Variables that they export stay set."""
        with tempfile.NamedTemporaryFile("r") as exported:
            # A failure before `&&` does not end the shell, so each line's status is looked at.
            script = re.sub(r"(?<!\\)\n", "\n(exit $?)\n", f"{commands}\nenv -0 >{exported.name}")
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=self.folder, text=True,
                                  env=self.environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, timeout=600)
            self.environment.update(pair.split("=", 1) for pair in exported.read().split("\0")[:-1])
        self.assertEqual(done.returncode, status, f"\n{commands}\n{done.stdout}")
        return done.stdout

    def transcript(self, text, status=0, varying=r"(?!)"):
        """Runs the command after `$ `, which must print the other lines, or with `...` start with them.
        What matches `varying` may differ."""
        command, *lines = text.removeprefix("$ ").splitlines()
        printed = self.shell(command, status).splitlines()
        if lines[-1] == "...":
            printed[len(lines) - 1:] = ["..."]
        self.assertEqual(*(re.sub(varying, "#", "\n".join(each)) for each in [lines, printed]))

    def devices(self):
        """The model of each back end's first device."""
        listed = json.loads(self.shell("runnel devices --json 2>/dev/null"))
        return {device["backend"]: device["model"] for device in reversed(listed)}

    def need(self, is_there, what):
        if not is_there:
            print(f"\nSkipped: an example in the manual needs {what}", flush=True)
            self.skipTest(what)

    def copy(self, fixture, name=None):
        shutil.copy(Path(__file__).parent / "files" / fixture, self.folder / (name or fixture))

    def save(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(contents, str):
            path.write_text(contents)
        elif path.suffix == ".npy":
            np.save(path, contents)
        else:
            Image.fromarray(contents).save(path)

    def load(self, name):
        if name.endswith(".npy"):
            return np.load(self.folder / name)
        with Image.open(self.folder / name) as image:
            return np.array(image)

    def expect(self, name, expected):
        found = self.load(name)
        self.assertEqual(found.shape, np.shape(expected))
        np.testing.assert_array_equal(found, expected)
