"""Counts each kernel's instructions and registers, for kl-compile and its peers.

No compiler may contract or approximate. Counts are static and leave out padding.
"""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import capture, find_cuda, make_parser
from peers import CHIP, NVCC, nvvm_pipeline

SOURCES = Path(__file__).resolve().parent / "device_kernels"
MLIR, CUDA = SOURCES / "kernels.mlir", SOURCES / "cuda_kernels.cu"


class Size(NamedTuple):
    instructions: int
    registers: int


def upstream_ptx(llvm: Path) -> str:
    lowered = capture(llvm / "mlir-opt", MLIR, "--lower-affine", nvvm_pipeline("isa"))
    escaped = re.findall(r'assembly = "([^"]*)"', lowered)[0]
    return re.sub(r"\\([0-9A-F]{2})", lambda code: chr(int(code[1], 16)), escaped)


def build(options: argparse.Namespace, folder: Path) -> dict[str, Path]:
    """Each compiler's file of device code. The first is ours."""
    files = {name: folder / name for name in ("ours", "nvcc", "clang", "upstream")}
    ours = [options.bin / "kl-compile", MLIR, f"--target={CHIP}"]
    capture(*ours, *shlex.split(options.flags), "-o", files["ours"])
    capture(*NVCC, "-cubin", CUDA, "-o", files["nvcc"])
    clang = [options.llvm / "clang++", f"--cuda-path={find_cuda()}", "-O3", "-w", "-S"]
    clang += [f"--offload-arch={CHIP}", "--cuda-device-only", "-ffp-contract=off"]
    for name, ptx in (
        ("clang", capture(*clang, CUDA, "-o", "-")),
        ("upstream", upstream_ptx(options.llvm)),
    ):
        # Neither has an option for a square root that rounds correctly.
        source = folder / f"{name}.ptx"
        source.write_text(ptx.replace("\tsqrt.approx.", "\tsqrt.rn."))
        capture("ptxas", f"-arch={CHIP}", source, "-o", files[name])
    return files


def measure(file: Path, kernel_names: list[str]) -> dict[str, Size]:
    usage = capture("cuobjdump", "-res-usage", file)
    registers = dict(re.findall(r"Function (\S+):\s+REG:(\d+)", usage))
    sizes = {}
    for listing in capture("cuobjdump", "-sass", file).split("Function : ")[1:]:
        symbol = listing.split()[0]
        # Symbols are mangled, and may hold the name of the source file.
        name = max(kernel_names, key=symbol.rfind)
        instructions = re.findall(r"/\*[0-9a-f]{4}\*/ +(?!NOP)\S", listing)
        sizes[name] = Size(len(instructions), int(registers[symbol]))
    return sizes


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--flags", default="", help="more options for kl-compile")
    options = parser.parse_args()
    os.environ.setdefault("CUDA_ROOT", str(find_cuda()))
    # `make test` puts cuobjdump here if the toolkit lacks it.
    os.environ["PATH"] += f"{os.pathsep}{SOURCES.parents[1]}/build/extras/bin"
    if not shutil.which("cuobjdump"):
        sys.exit("error: there is no cuobjdump on the PATH")

    names = re.findall(r"gpu\.func @(\w+)", MLIR.read_text())
    with tempfile.TemporaryDirectory() as folder:
        files = build(options, Path(folder))
        sizes = [measure(file, names) for file in files.values()]
    print(f"\n{CHIP}: instructions, registers\n")
    print(f"| Kernel | {' | '.join(files)} | Ours over the best |")
    print("|---" + "|---:" * (len(files) + 1) + "|")
    for name in names:
        ours, *peers = row = [compiler[name] for compiler in sizes]
        cells = [f"{size.instructions}, {size.registers}" for size in row]
        instructions = ours.instructions - min(size.instructions for size in peers)
        registers = ours.registers - min(size.registers for size in peers)
        print(f"| {name} | {' | '.join(cells)} | {instructions:+}, {registers:+} |")


if __name__ == "__main__":
    main()
