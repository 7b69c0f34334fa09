#!/usr/bin/python3
"""The code blocks of README.md and docs/**/*.md, fenced or indented.

A block's name is its page and its heading, as in `api.md/launches`. Further blocks under that heading
end in `.2`, `.3` and so on.

    blocks.py                  lists the names
    blocks.py NAME             prints that block
    blocks.py --write FOLDER   makes each a file that C can include, and whose errors name the page
"""
import collections
import hashlib
import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]

# An indented block follows an empty line, and may have empty lines within it.
PARTS = re.compile(r"""
    ^[ ]*(?P<fence>`{3,}|~{3,}).*\n (?P<fenced>(?:.*\n)*?) [ ]*(?P=fence)[ ]*$
  | (?<=\n\n) (?P<indented>(?:\n*(?:[ ]{4}|\t).*\n)+)
  | ^\#+[ ](?P<heading>.*)""", re.MULTILINE | re.VERBOSE)


class Block(NamedTuple):
    page: Path
    line: int
    text: str

    @property
    def digest(self):
        return hashlib.sha256(self.text.encode()).hexdigest()[:8]


def parse(page, markdown):
    """Gives each block with the part of its name that follows the page."""
    markdown += "\n"
    heading, seen = "top", collections.Counter()
    for part in PARTS.finditer(markdown):
        if part.lastgroup == "heading":
            heading = "-".join(re.findall(r"\w+", part["heading"].lower()))
            continue
        seen[heading] += 1
        line = markdown.count("\n", 0, part.start(part.lastgroup)) + 1
        yield (heading if seen[heading] == 1 else f"{heading}.{seen[heading]}",
               Block(page, line, textwrap.dedent(part[part.lastgroup])))


BLOCKS = {f"{page.relative_to(CHECKOUT)}/{name}".removeprefix("docs/"): block
          for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]
          for name, block in parse(page, page.read_text(encoding="utf-8"))}


def write(folder):
    if folder.exists():
        shutil.rmtree(folder)  # a name that has gone must not be found
    for name, block in BLOCKS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f'#line {block.line} "{block.page}"\n{block.text}', encoding="utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            print(*(f"{name} (line {block.line})" for name, block in BLOCKS.items()), sep="\n")
        case ["--write", target]:
            write(Path(target))
        case [wanted] if wanted in BLOCKS:
            print(BLOCKS[wanted].text, end="")
        case _:
            sys.exit(__doc__)
