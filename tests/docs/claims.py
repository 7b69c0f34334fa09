#!/usr/bin/python3
"""Every code block of the manual is named by a test, or stands in not_run.txt with the reason."""
import re
import unittest
from pathlib import Path

from blocks import BLOCKS, CHECKOUT, parse

HERE = Path(__file__).resolve().parent


def named_by_tests():
    files = [file for pattern in ["docs/*.c", "docs/*.cl", "docs/*.py", "install/*.sh"]
             for file in HERE.parent.glob(pattern)]
    return {name for file in files for name in re.findall(r'"([\w/-]+\.md/[\w.-]+)"', file.read_text())}


def not_run():
    """Each listed block's digest."""
    digests = {}
    for group in (HERE / "not_run.txt").read_text().split("\n\n")[1:]:
        assert group.startswith("# "), f"not_run.txt has no reason for: {group}"
        digests.update((name, digest) for digest, name in re.findall(r"(?m)^(\w+) (\S+)$", group))
    return digests


class Claims(unittest.TestCase):
    def expect_none(self, lines, advice):
        if lines:
            self.fail("\n".join([advice, *sorted(lines)]))

    def test_each_block_is_run_or_listed(self):
        named, listed = named_by_tests(), not_run()
        self.expect_none([f"{block.digest} {name}" for name, block in BLOCKS.items()
                          if name not in named and listed.get(name) != block.digest],
                         "Run these new or changed blocks in tests/docs, or list them in its not_run.txt:")

    def test_each_name_is_a_block_and_has_one_fate(self):
        named, listed = named_by_tests(), not_run().keys()
        self.expect_none((named | listed) - BLOCKS.keys(), "The manual has no such blocks:")
        self.expect_none(named & listed, "These are run, but not_run.txt lists them:")

    def test_listed_commands_name_what_exists(self):
        commands = "".join(BLOCKS[name].text for name in not_run() if name in BLOCKS)
        paths = re.findall(r"(?<![\w/])(?:bench|examples|scripts|tests)/[\w/.-]+", commands)
        self.expect_none([path for path in paths if not (CHECKOUT / path).exists()], "No such files:")

        recipes = [CHECKOUT / "Makefile", CHECKOUT / "CMakeLists.txt"]
        recipes += [file for folder in ["bench", "examples", "tests"]
                    for file in (CHECKOUT / folder).rglob("CMakeLists.txt")]
        text = "".join(file.read_text() for file in recipes)
        prefixes = {"", *re.findall(r"([\w-]+)\$\{", text)}  # as in test_${name}
        known = {prefix + word for word in re.findall(r"[\w-]+", text) for prefix in prefixes}
        targets = re.findall(r"(?:\bmake |--target |build/(?:[\w-]+/)+)(\w[\w-]*)(?=\s)", commands)
        self.expect_none(set(targets) - known, "No such targets:")

    def test_blocks_are_found_in_every_form(self):
        markdown = ("# A `b`\n\n    one\n\n      two\n\ntext\n    wrapped\n```sh\n# no heading\n\n    x\n```\n"
                    "## C\n- item\n\n  ~~~\n  three\n  ~~~\n\n\tlast")
        self.assertEqual([(name, block.line, block.text) for name, block in parse(HERE, markdown)],
                         [("a-b", 3, "one\n\n  two\n"), ("a-b.2", 10, "# no heading\n\n    x\n"),
                          ("c", 18, "three\n"), ("c.2", 21, "last\n")])


unittest.main()
