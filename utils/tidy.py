"""Runs clang-tidy on the sources that it has not already passed as they are."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parents[1]
PASSED = (
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    / "kernellaunch-tidy"
)


def capture(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_dependencies(build: Path) -> dict[Path, list[Path]]:
    """The project's own files that each built source includes, and itself."""
    dependencies = {}
    for record in capture("ninja", "-C", build, "-t", "deps").split("\n\n"):
        files = [(build / line.strip()).resolve() for line in record.splitlines()[1:]]
        ours = [f for f in files if ROOT in f.parents and f.suffix != ".pch"]
        for source in ours:
            if source.suffix == ".cpp":
                dependencies[source] = ours
    return dependencies


def standalone_flags(source: Path) -> list[str] | None:
    """For a program that a test builds. None if it needs an absent toolkit."""
    text = source.read_text()
    flags = ["-std=c++17"] if source.suffix != ".c" else []
    if source.suffix == ".hip" or "<hip/" in text:
        if not Path("/usr/include/hip").exists():
            return None
        flags += ["-D__HIP_PLATFORM_AMD__", "-D__AMDGCN_WAVEFRONT_SIZE=64"]
    if source.suffix == ".hip":
        flags += ["-nogpulib", "-nogpuinc", "--cuda-host-only"]
    if source.suffix == ".cu" or "<cuda" in text:
        nvcc = shutil.which("nvcc")
        if not nvcc:
            return None
        cuda = Path(nvcc).resolve().parents[1]
        flags += [f"-isystem{cuda}/include", f"--cuda-path={cuda}"]
    if source.suffix == ".cu":
        flags += ["--cuda-host-only", "--offload-arch=sm_90"]
    return [*flags, "-Wno-unknown-cuda-version", "-Qunused-arguments"]


def generate_headers(source: Path, build: Path) -> list[str]:
    """Makes each `x.h` that `source` includes from an `x.mlir` beside it."""
    folder = build / "tidy-headers" / source.stem
    flags = []
    for name in re.findall(r'#include "(.*)\.h"', source.read_text()):
        if (program := source.parent / f"{name}.mlir").exists():
            folder.mkdir(parents=True, exist_ok=True)
            options = ["--target=sm_90", "--emit=header", f"-o={folder}/{name}.h"]
            capture(build / "bin/kl-compile", program, *options)
            flags = [f"-isystem{folder}"]
    return flags


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in database}
    dependencies = read_dependencies(build)
    version = capture(TIDY, "--version")
    PASSED.mkdir(parents=True, exist_ok=True)

    def passes(source: Path) -> bool:
        if source in commands:
            arguments = ["-p", str(build)]
        # A test's use of our libraries takes the flags of a neighbour.
        elif '"KernelLaunch/' in source.read_text():
            arguments = ["-p", str(build), "--extra-arg=-std=c++20"]
        elif (flags := standalone_flags(source)) is not None:
            arguments = ["--", *flags, *generate_headers(source, build)]
        else:
            print(f"skipped, for want of its toolkit: {source.relative_to(ROOT)}")
            return True
        # Without the checkout's path, so that other clones share the record.
        setting = f"{version}{commands.get(source)}{arguments}".replace(str(ROOT), "")
        digest = hashlib.sha256(setting.encode())
        configs = [folder / ".clang-tidy" for folder in source.parents]
        inputs = dependencies.get(source, [source, *sorted(source.parent.glob("*.h"))])
        for file in filter(Path.exists, [*configs, *inputs]):
            digest.update(file.read_bytes().replace(bytes(ROOT), b""))
        record = PASSED / digest.hexdigest()
        if record.exists():
            return True
        result = subprocess.run(
            [TIDY, "--quiet", source, *arguments],
            check=False,
            capture_output=True,
            text=True,
        )
        if result.returncode == 0:
            record.touch()
        else:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    sources = [Path(name).resolve() for name in sys.argv[2:]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {failures} of {len(sources)} files have findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
