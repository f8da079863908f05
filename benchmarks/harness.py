"""What the benchmarks share: their options, and running and timing tools."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str]


@dataclass(frozen=True)
class Tool:
    """Commands joined by pipes, which read `in.mlir` or `in.cu`."""

    name: str
    pipeline: list[Command]


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_mib: float


def measure(tool: Tool, folder: Path) -> Result:
    """Peak memory is that of the largest process, children included."""
    processes: list[subprocess.Popen[bytes]] = []
    with (folder / "log").open("w+") as log:
        start = time.perf_counter()
        for command in tool.pipeline:
            source = processes[-1].stdout if processes else None
            processes.append(
                subprocess.Popen(
                    command,
                    cwd=folder,
                    stdin=source,
                    stdout=subprocess.PIPE,
                    stderr=log,
                )
            )
        endings = [os.wait4(process.pid, 0) for process in processes]
        seconds = time.perf_counter() - start
        if any(status != 0 for _, status, _ in endings):
            log.seek(0)
            sys.exit(f"{tool.name} failed:\n{log.read(2000)}")
    return Result(seconds, max(usage.ru_maxrss for _, _, usage in endings) / 1024)


def capture(*command: str | Path) -> str:
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{run.stderr[:2000]}")
    return run.stdout


def find_cuda() -> Path:
    nvcc = shutil.which("nvcc") or sys.exit("error: there is no nvcc on the PATH")
    return Path(nvcc).resolve().parents[1]


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    return parser
