#!/usr/bin/env python3
"""Packs the execution tests for a machine with an NVIDIA GPU and no LLVM.

A `.cu` file beside a test, with the same stem, is linked into it.
"""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from execution_test import SUFFIXES, BadTest, is_nvidia, materialize, parse

HERE = Path(__file__).resolve().parent
TESTS = HERE.parents[1] / "test" / "Execution"
MAX_MEGABYTES = 60


def find_tests(root: Path) -> list[Path]:
    return [
        path
        for path in sorted(root.rglob("*"))
        if path.suffix in SUFFIXES and "Inputs" not in path.relative_to(root).parts
    ]


def stage(test: Path, root: Path, compiler: Path, folder: Path) -> bool:
    """Writes the test's object and expectations to `folder`, if a GPU can run it."""
    directives = parse(test.read_text())
    chip = next(filter(is_nvidia, directives.chips), None)
    if chip is None or directives.simulator_only:
        return False
    target = folder / test.relative_to(root)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_suffix(".mlir")
    program, expected = materialize(
        test, chip, scratch, TESTS / "Inputs", dict(os.environ)
    )
    chips = f"--target={','.join(directives.gpus)}"
    output = target.with_suffix(".o")
    compiled = subprocess.run(
        [str(compiler), str(program), chips, "--embed=both", "-o", str(output)],
        capture_output=True,
        text=True,
        check=False,
    )
    if compiled.returncode != 0:
        raise BadTest(f"it does not compile:\n{compiled.stderr}")
    scratch.unlink(missing_ok=True)
    expected.gpus = directives.gpus
    target.with_suffix(".json").write_text(json.dumps(dataclasses.asdict(expected)))
    if test.with_suffix(".cu").exists():
        shutil.copy(test.with_suffix(".cu"), target.parent)
    return True


def pack(root: Path, compiler: Path, jobs: int, work: Path) -> tuple[Path, int]:
    """Builds the archive in `work`. Returns it and the number of tests in it."""
    folder = work / "gpu-check"
    folder.mkdir()
    shutil.copy(HERE / "execution_test.py", folder)
    shutil.copy(HERE / "run.py", folder / "run")
    (folder / "run").chmod(0o755)

    def stage_or_exit(test: Path) -> bool:
        try:
            return stage(test, root, compiler, folder / "tests")
        except BadTest as error:
            sys.exit(f"error: {test}: {error}")

    with ThreadPoolExecutor(jobs) as pool:
        count = sum(pool.map(stage_or_exit, find_tests(root)))
    archive = work / "gpu-check.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, folder.name)
    return archive, count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="has kl-compile")
    parser.add_argument("--output", type=Path, required=True, help="a .tar.gz")
    parser.add_argument("--tests", type=Path, default=TESTS, help="folder to search")
    parser.add_argument("--max-megabytes", type=float, default=MAX_MEGABYTES)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count() or 1)
    options = parser.parse_args()
    compiler = options.bin / "kl-compile"
    if not compiler.exists():
        sys.exit(f"error: there is no kl-compile in {options.bin}")

    with tempfile.TemporaryDirectory() as work:
        archive, count = pack(options.tests, compiler, options.jobs, Path(work))
        megabytes = archive.stat().st_size / 1e6
        if count == 0:
            sys.exit(f"error: {options.tests} has no test for an NVIDIA GPU")
        if megabytes > options.max_megabytes:
            sys.exit(
                f"error: the archive is {megabytes:.3g} MB, "
                f"above the limit of {options.max_megabytes:g} MB"
            )
        shutil.move(str(archive), options.output)
    print(f"{options.output}: {count} tests, {megabytes:.3g} MB")
    print(f"On a GPU machine: tar xf {options.output.name} && gpu-check/run")


if __name__ == "__main__":
    main()
