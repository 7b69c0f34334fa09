#!/usr/bin/python3
"""Counts the .cu files in other projects all of whose kernels translate, and lists why others fail.

Each FOLDER is one project's source tree. A file gets the include folders that it needs from its
project, and no macros. A kernel template that the file never instantiates gets `float` for each
type and 1 or 32 for each value, as its user would have to give some.
"""

import argparse
import collections
import pathlib
import random
import re
import subprocess

import drivers

INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
NO_INSTANCE = re.compile(r"^(.*?):(\d+):\d+: error: the template '(\w+)' has no instance")
TEMPLATE = re.compile(r"template\s*<([^<>]*)>")


def read(path):
    return pathlib.Path(path).read_text(errors="replace")


def include_folders(source, files_by_name):
    folders, seen, pending = {}, {source}, [source]
    while pending:
        path = pending.pop()
        for name in INCLUDE.findall(read(path)):
            matches = [match for match in files_by_name[pathlib.Path(name).name]
                       if str(match).endswith("/" + name)]
            found = path.parent / name
            if not found.is_file() and matches:
                found = max(matches, key=lambda match: len(set(match.parents) & set(path.parents)))
                folders[str(found)[:-len(name)]] = True
            if found.is_file() and found.resolve() not in seen:
                seen.add(found.resolve())
                pending.append(found.resolve())
    return list(folders)


def guess_instance(error):
    match = NO_INSTANCE.match(error)
    headers = match and TEMPLATE.findall("\n".join(read(match[1]).split("\n")[:int(match[2])]))
    if not headers:
        return None
    guesses = {"class": "float", "typename": "float", "int": "32", "unsigned": "32", "size_t": "32"}
    arguments = [guesses.get(parameter.split()[0], "1") for parameter in headers[-1].split(",")
                 if parameter.strip()]
    return f"{match[3]}<{', '.join(arguments)}>"


def first_error(runnel, source, folders):
    """Gives None if the file translates."""
    instances = []
    while True:
        command = [runnel, "translate", source, "--to", "cuda", *(f"-I{name}" for name in folders),
                   f"-DRUNNEL_INSTANCES={', '.join(instances)}"]
        result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                                errors="replace", check=False)
        error = result.stderr.partition("\n")[0] or f"exit status {result.returncode}"
        instance = guess_instance(error)
        if not instance or instance in instances:
            return error if result.returncode else None
        instances.append(instance)


def survey(options, project):
    files_by_name = collections.defaultdict(list)
    for path in project.resolve().rglob("*"):
        files_by_name[path.name].append(path)
    sources = sorted(path for path in project.resolve().rglob("*.cu") if "__global__" in read(path))
    random.Random(project.name).shuffle(sources)
    for source in sources[options.skip:options.skip + options.most]:
        error = first_error(options.build / "runnel", source, include_folders(source, files_by_name))
        if not error or "has no kernel" not in error:  # all are behind an #if
            yield source, error


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", metavar="FOLDER", type=pathlib.Path, nargs="+")
    parser.add_argument("--build", type=pathlib.Path, default=drivers.ROOT / "build")
    parser.add_argument("--most", type=int, default=12, help="files from each project")
    parser.add_argument("--skip", type=int, default=0, help="files to pass over in each project")
    options = parser.parse_args()
    passed = total = 0
    for project in options.projects:
        results = list(survey(options, project))
        errors = [f"  {source.name}: {error}" for source, error in results if error]
        print(f"{project.name}: {len(results) - len(errors)} of {len(results)}", *errors, sep="\n")
        passed += len(results) - len(errors)
        total += len(results)
    print(f"{passed} of {total} files translate")


if __name__ == "__main__":
    main()
