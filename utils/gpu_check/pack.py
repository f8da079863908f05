#!/usr/bin/env python3
"""Packs the execution tests for a machine with an NVIDIA GPU and no LLVM.

A test that `--no-optimize` changes is packed that way too, as `<stem>-plain`.

A `.cu` file beside a test, with the same stem, is linked into it, and may include
the test's header as `<stem>.h`. nvcc compiles it on the GPU machine; if clang and the
CUDA toolkit are here, `<stem>-clang` is the same test with clang's object. The line
`// gpu-check: rdc` in it asks for relocatable device code on both sides.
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
from run import Toolkit

HERE = Path(__file__).resolve().parent
TESTS = HERE.parents[1] / "test" / "Execution"
MAX_MEGABYTES = 60
RDC = "// gpu-check: rdc"


def find_tests(root: Path) -> list[Path]:
    return [
        path
        for path in sorted(root.rglob("*"))
        if path.suffix in SUFFIXES and "Inputs" not in path.relative_to(root).parts
    ]


def build(*command: str | Path) -> None:
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    if built.returncode != 0:
        raise BadTest(f"it does not compile:\n{built.stderr}")


def find_clang(gpus: tuple[str, ...], relocatable: bool) -> list[str] | None:
    """The command that compiles CUDA, if this machine has one."""
    clang = shutil.which("clang-22") or shutil.which("clang")
    toolkit = Toolkit.find()
    if not clang or not toolkit or not toolkit.nvcc.exists():
        return None
    command = [clang, "-c", "-O2", "-fPIC", f"--cuda-path={toolkit.nvcc.parents[1]}"]
    # Each chip costs seconds, and the oldest one's PTX serves the others.
    command += [f"--offload-arch={gpus[0]}", "--cuda-include-ptx=all"]
    return command + ["-fgpu-rdc", "--no-offload-new-driver"] * relocatable


def stage(test: Path, root: Path, compiler: Path, folder: Path) -> int:
    """Writes the test's objects and expectations to `folder`. Returns how many runs."""
    directives = parse(test.read_text())
    chip = next(filter(is_nvidia, directives.chips), None)
    if chip is None or directives.simulator_only:
        return 0
    target = folder / test.relative_to(root).with_suffix("")
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(f"{target}.mlir")
    program, expected = materialize(
        test, chip, scratch, TESTS / "Inputs", dict(os.environ)
    )
    expected.gpus = directives.gpus
    companion = test.with_suffix(".cu")
    relocatable = companion.exists() and RDC in companion.read_text().splitlines()
    ours = [str(compiler), str(program), f"--target={','.join(directives.gpus)}"]
    ours += ["--embed=both"] + ["--rdc"] * relocatable
    build(*ours, "-o", f"{target}.o")
    names = [str(target)]
    if not companion.exists():
        plain = Path(f"{target}-plain.o")
        build(*ours, "--no-optimize", "-o", plain)
        if plain.read_bytes() == Path(f"{target}.o").read_bytes():
            plain.unlink()
        else:
            names.append(f"{target}-plain")
    else:
        shutil.copy(companion, target.parent)
        build(*ours, "--emit=header", "-o", f"{target}.h")
        if clang := find_clang(directives.gpus, relocatable):
            names.append(f"{target}-clang")
            build(*ours, "--external-kernels=clang", "-o", f"{target}-clang.o")
            build(*clang, f"{target}.cu", "-o", f"{target}-clang.cu.o")
    scratch.unlink(missing_ok=True)
    record = {"expected": dataclasses.asdict(expected), "relocatable": relocatable}
    for name in names:
        Path(f"{name}.json").write_text(json.dumps(record))
    return len(names)


def pack(root: Path, compiler: Path, jobs: int, work: Path) -> tuple[Path, int]:
    """Builds the archive in `work`. Returns it and the number of tests in it."""
    folder = work / "gpu-check"
    folder.mkdir()
    shutil.copy(HERE / "execution_test.py", folder)
    shutil.copy(HERE / "run.py", folder / "run")
    (folder / "run").chmod(0o755)

    def stage_or_exit(test: Path) -> int:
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
