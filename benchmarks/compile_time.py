"""Times source to object for kl-compile and its peers, in one run."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import kernels

Command = list[str]


@dataclass(frozen=True)
class Tool:
    """Commands joined by pipes, which read `in.mlir` or `in.cu`."""

    name: str
    pipeline: list[Command]


@dataclass(frozen=True)
class Contest:
    """Tools that make the same kind of object. The first is ours."""

    title: str
    tools: list[Tool]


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


def race(contest: Contest, folder: Path, budget: float) -> list[Result]:
    """Takes turns, so that drift hits all alike, and gives each one's median."""
    runs: list[list[Result]] = [[] for _ in contest.tools]
    for _ in range(21):
        for tool, results in zip(contest.tools, runs, strict=True):
            if sum(result.seconds for result in results) < budget:
                results.append(measure(tool, folder))
    return [
        Result(
            statistics.median(result.seconds for result in results),
            max(result.peak_mib for result in results),
        )
        for results in runs
    ]


ROCDL_PASSES = (
    "convert-scf-to-cf,gpu.module("
    "convert-gpu-to-rocdl{chipset=gfx942 runtime=HIP},canonicalize,cse,"
    "reconcile-unrealized-casts),rocdl-attach-target{chip=gfx942 O=3},gpu-to-llvm,"
    "reconcile-unrealized-casts,gpu-module-to-binary"
)
# The NVVM pipeline includes these. Generated kernels do without, so AMD spares them.
VIEWS_AND_AFFINE = "expand-strided-metadata,lower-affine,"


def nvvm_pipeline(image_format: str) -> str:
    return (
        "--gpu-lower-to-nvvm-pipeline=cubin-chip=sm_90 cubin-features=+ptx80 "
        f"opt-level=3 cubin-format={image_format}"
    )


def find_contests(
    bin_dir: Path, llvm: Path, folder: Path, rocdl_passes: str
) -> list[Contest]:
    """Also points upstream at the toolkits, through the environment."""
    to_object = [
        [str(llvm / "mlir-translate"), "--mlir-to-llvmir"],
        [str(llvm / "llc"), "-filetype=obj", "-relocation-model=pic", "-o", "out.o"],
    ]

    def entrants(chip: str, embed: str, upstream: str) -> list[Tool]:
        options = [f"--target={chip}", f"--embed={embed}", "--no-cache", "-o", "out.o"]
        lower = [str(bin_dir / "kl-opt"), f"--kl-lower=target={chip} embed={embed}"]
        return [
            Tool("kl-compile", [[str(bin_dir / "kl-compile"), "in.mlir", *options]]),
            Tool("kl-opt", [[*lower, "in.mlir"], *to_object]),
            Tool(
                "upstream", [[str(llvm / "mlir-opt"), "in.mlir", upstream], *to_object]
            ),
        ]

    contests = []
    if nvcc := shutil.which("nvcc"):
        cuda = os.environ.setdefault("CUDA_ROOT", str(Path(nvcc).resolve().parents[1]))
        clang = [str(llvm / "clang++"), f"--cuda-path={cuda}", "--offload-arch=sm_90"]
        source = ["-O3", "-w", "-c", "in.cu", "-o", "out.o"]
        contests += [
            Contest("sm_90, PTX", entrants("sm_90", "ptx", nvvm_pipeline("isa"))),
            Contest(
                "sm_90, binary and PTX",
                [
                    *entrants("sm_90", "both", nvvm_pipeline("fatbin")),
                    Tool("nvcc", [[nvcc, "-arch=sm_90", *source]]),
                    Tool("clang", [[*clang, *source]]),
                ],
            ),
        ]
    else:
        print("Skipping NVIDIA: the kernels need the CUDA toolkit's libdevice.")

    if libraries := next(Path("/usr/lib").glob("*/amdgcn"), None):
        rocm = folder / "rocm"
        (rocm / "llvm").mkdir(parents=True)
        (rocm / "llvm" / "bin").symlink_to(llvm)
        (rocm / "amdgcn").symlink_to(libraries)
        os.environ.setdefault("ROCM_PATH", str(rocm))
    if "ROCM_PATH" in os.environ:
        upstream = f"--pass-pipeline=builtin.module({rocdl_passes})"
        contests.append(Contest("gfx942", entrants("gfx942", "binary", upstream)))
    else:
        print("Skipping AMD: the kernels need ROCm's device libraries.")
    return contests


def write_generated(count: int, seed: int, folder: Path) -> None:
    generated = kernels.generate(count, seed)
    (folder / "in.mlir").write_text(kernels.to_mlir(generated))
    (folder / "in.cu").write_text(kernels.to_cuda(generated))


def print_row(name: str, results: list[Result]) -> None:
    cells = [
        f"{result.seconds * 1000:.0f} ms, {result.peak_mib:.0f} MiB, "
        f"{result.seconds / results[0].seconds:.2f}x"
        for result in results
    ]
    print(f"| {name} | " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--kernels", type=int, nargs="+", default=[1, 20, 200, 2000])
    parser.add_argument("--seed", type=int, default=1, help="picks the kernels")
    parser.add_argument("--budget", type=float, default=6, help="seconds for each cell")
    parser.add_argument("--skip", nargs="+", default=[], help="tools to leave out")
    parser.add_argument(
        "--files",
        type=Path,
        nargs="+",
        help="programs in upstream's dialects, to time in place of generated kernels",
    )
    options = parser.parse_args()
    # A file has no CUDA C++ twin.
    skipped = options.skip + (["nvcc", "clang"] if options.files else [])
    rocdl_passes = (VIEWS_AND_AFFINE if options.files else "") + ROCDL_PASSES

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for contest in find_contests(
            options.bin.resolve(), options.llvm, folder, rocdl_passes
        ):
            tools = [tool for tool in contest.tools if tool.name not in skipped]
            print(f"\n{contest.title}: ms, peak MiB, time over kl-compile's\n")
            heading = "File" if options.files else "Kernels"
            print(f"| {heading} | " + " | ".join(tool.name for tool in tools) + " |")
            print("|---:" * (len(tools) + 1) + "|")
            for case in options.files or options.kernels:
                if isinstance(case, Path):
                    shutil.copyfile(case, folder / "in.mlir")
                else:
                    write_generated(case, options.seed, folder)
                results = race(Contest(contest.title, tools), folder, options.budget)
                print_row(str(case), results)


if __name__ == "__main__":
    main()
