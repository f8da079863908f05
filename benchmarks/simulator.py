"""Times kernels on the simulator and on other ways to run them without a GPU."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness import make_parser

HERE = Path(__file__).resolve().parent
KERNELS = HERE / "simulator_kernels"

# Each kernel's small size, which even Numba can run, and its large one.
Sizes = dict[str, tuple[int, int]]
CHECKED_SIZES: Sizes = {
    "axpy": (1 << 12, 1 << 18),
    "stencil": (64, 384),
    "matmul": (32, 96),
    "reduction": (1 << 10, 1 << 15),
}
UNCHECKED_SIZES: Sizes = {
    "axpy": (1 << 12, 1 << 22),
    "stencil": (64, 2048),
    "matmul": (32, 256),
    "reduction": (1 << 10, 1 << 20),
}


@dataclass(frozen=True)
class Tool:
    """`kind` and `which` are for the worker, and `wrapper` is what runs that."""

    name: str
    kind: str
    which: str = ""
    wrapper: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    small_only: bool = False


def make_venv(venv: Path) -> Path:
    requirements = HERE / "simulator-requirements.txt"
    installed = venv / requirements.name
    python = venv / "bin" / "python"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        install = [
            "-m",
            "pip",
            "install",
            "--quiet",
            "--requirement",
            str(requirements),
        ]
        subprocess.run([python, *install], check=True)
        shutil.copy(requirements, installed)
    return python


def build_ours(
    name: str, flags: list[str], bin_dir: Path, llvm: Path, out: Path
) -> Tool:
    source = KERNELS / "kernels.mlir"
    objects, library = out.with_suffix(".o"), out.with_suffix(".so")
    options = ["--target=sm_90", "--device=sim", *flags]
    subprocess.run(
        [bin_dir / "kl-compile", source, *options, "-o", objects], check=True
    )
    lib = bin_dir.parent / "lib"
    runtime = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lKLSimulator"]
    subprocess.run(
        [llvm / "clang", "-shared", objects, *runtime, "-o", library], check=True
    )
    return Tool(name, "ours", str(library))


def find_peers(python: Path) -> list[Tool]:
    peers = []
    if oclgrind := shutil.which("oclgrind"):
        checked = [oclgrind, "--data-races", "--uninitialized"]
        peers.append(Tool("Oclgrind", "opencl", "Oclgrind", checked))
    else:
        print("Skipping Oclgrind: it is not installed.")
    has_numba = subprocess.run(
        [python, "-c", "import numba.cuda"], capture_output=True, check=False
    )
    if has_numba.returncode == 0:
        env = {"NUMBA_ENABLE_CUDASIM": "1"}
        peers.append(Tool("Numba", "numba", env=env, small_only=True))
    else:
        print("Skipping Numba: it does not load.")
    vendors = Path("/etc/OpenCL/vendors")
    if (vendors / "pocl.icd").exists():
        env = {"OCL_ICD_VENDORS": str(vendors)}
        peers.append(Tool("PoCL", "opencl", "Portable Computing Language", env=env))
    else:
        print("Skipping PoCL: it is not installed.")
    return peers


def measure(tool: Tool, python: Path, kernel: str, size: int, budget: float) -> float:
    arguments = [tool.kind, tool.which, kernel, str(size), str(budget)]
    run = subprocess.run(
        [*tool.wrapper, python, KERNELS / "worker.py", *arguments],
        # Idle BLAS threads spin, and would take cores from the kernel.
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **tool.env},
        capture_output=True,
        text=True,
        check=False,
    )
    # Oclgrind exits with 0 after a report, and printing those would slow it.
    if run.returncode != 0 or run.stderr:
        sys.exit(f"{tool.name} failed on {kernel}:\n{run.stderr[:2000]}")
    return float(run.stdout)


def print_table(tools: list[Tool], cases: Sizes, python: Path, budget: float) -> None:
    """The first tool is ours."""
    print(f"\n{tools[0].name}: ms from launch to wait, and time over ours\n")
    print("| Kernel | Size | " + " | ".join(tool.name for tool in tools) + " |")
    print("|---" + "|---:" * (len(tools) + 1) + "|")
    for kernel, sizes in cases.items():
        for size in sizes:
            ours = measure(tools[0], python, kernel, size, budget)
            cells = [f"{ours * 1000:.3f} ms"]
            for peer in tools[1:]:
                if peer.small_only and size != sizes[0]:
                    cells.append("too slow")
                    continue
                seconds = measure(peer, python, kernel, size, budget)
                cells.append(f"{seconds * 1000:.3f} ms, {seconds / ours:.2f}x")
            print(f"| {kernel} | {size} | " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--venv", type=Path, default=HERE.parent / "build/bench-venv")
    parser.add_argument("--budget", type=float, default=1, help="seconds for each cell")
    parser.add_argument("--skip", nargs="+", default=[], help="peers to leave out")
    options = parser.parse_args()

    python = make_venv(options.venv)
    peers = [peer for peer in find_peers(python) if peer.name not in options.skip]
    contests: list[tuple[str, list[str], Sizes, set[str]]] = [
        ("With checks", [], CHECKED_SIZES, {"Oclgrind", "Numba"}),
        ("Without checks", ["--no-check"], UNCHECKED_SIZES, {"PoCL"}),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for name, flags, sizes, rivals in contests:
            out = Path(folder) / name
            ours = build_ours(name, flags, options.bin.resolve(), options.llvm, out)
            tools = [ours, *(peer for peer in peers if peer.name in rivals)]
            print_table(tools, sizes, python, options.budget)
    print(
        "\nThe size of a stencil or matmul is the side of its square. The peers have no"
        "\nshuffles, so their reduction is a tree in local memory. Oclgrind runs with"
        "\n--data-races --uninitialized. The targets are 20x for Oclgrind, 100x for"
        "\nNumba, and 0.5x for PoCL on axpy and the stencil."
    )


if __name__ == "__main__":
    main()
