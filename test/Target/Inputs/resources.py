"""Holds `--emit=resources` to what the vendors' own tools say of the same code.

Usage: resources.py nvidia|amd FOLDER CUDA
"""

import re
import subprocess
import sys
from pathlib import Path

vendor, folder, cuda = sys.argv[1], Path(sys.argv[2]), sys.argv[3]

# Live values, shared bytes and block size: each limit binds for some of them.
KERNELS = [(1, 0, 32), (1, 0, 640), (70, 0, 128), (150, 0, 64), (300, 0, 1024)]
KERNELS += [(1, 20000, 256), (40, 45056, 128)]

# Threads and shared KiB of a multiprocessor, from the CUDA programming guide.
NVIDIA = {
    "sm_75": (1024, 64),
    "sm_80": (2048, 164),
    "sm_86": (1536, 100),
    "sm_89": (1536, 100),
    "sm_90": (2048, 228),
    "sm_120": (1536, 100),
}
# Waves of an execution unit.
AMD = {"gfx942": 8, "gfx1030": 16, "gfx1100": 16, "gfx1201:wave64": 16, "gfx1250": 16}


def run(*command):
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    assert done.returncode == 0, (command, done.stderr)
    return done.stdout + done.stderr


def write_kernel(number, values, shared, threads):
    tile = f"memref<{shared}xi8, 3>"
    lines = [
        f"gpu.func @k{number}(%p: !llvm.ptr)",
        f"workgroup(%tile: {tile})" if shared else "",
        f"kernel attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{",
        "%t = gpu.thread_id x",
        "%i = arith.index_cast %t : index to i32",
        "%q = llvm.getelementptr %p[%i] : (!llvm.ptr, i32) -> !llvm.ptr, f32",
        *(f"%v{n} = llvm.load volatile %q : !llvm.ptr -> f32" for n in range(values)),
        *(f"llvm.store volatile %v{n}, %q : f32, !llvm.ptr" for n in range(values)),
    ]
    if shared:
        lines += [
            "%b = arith.trunci %i : i32 to i8",
            f"memref.store %b, %tile[%t] : {tile}",
            "gpu.barrier",
            "%one = arith.constant 1 : index",
            f"%c = memref.load %tile[%one] : {tile}",
            "llvm.store %c, %q : i8, !llvm.ptr",
        ]
    return "\n".join([*lines, "gpu.return }"])


def ask_nvidia(chip):
    ptx = folder / "in.ptx"
    run("kl-compile", source, f"--target={chip}", "--emit=ptx", "-o", ptx)
    log = run("ptxas", "-v", "-arch", chip, ptx, "-o", folder / "out")
    for number, (_, shared, threads) in enumerate(KERNELS):
        pattern = rf"for k{number}\n.*?(\d+) bytes spill stores.*?Used (\d+) reg"
        spilled, registers = map(int, re.search(pattern, log, re.DOTALL).groups())
        figures = (chip[3:], *NVIDIA[chip], registers, shared, threads)
        blocks = int(run(folder / "occupancy", *map(str, figures)))
        yield registers, spilled, 100 * blocks * threads // NVIDIA[chip][0]


def ask_amd(chip):
    text = run("kl-compile", source, f"--target={chip}", "--emit=asm")
    for number in range(len(KERNELS)):
        waves = re.search(rf"\nk{number}:.*?; Occupancy: (\d+)", text, re.DOTALL)[1]
        notes = text[re.search(rf"\.name: +k{number}\n", text).end() :]
        count = dict(reversed(re.findall(r"\.(\w+)_count: +(\d+)", notes)))
        spilled = 4 * (int(count["vgpr_spill"]) + int(count["sgpr_spill"]))
        yield int(count["vgpr"]), spilled, 100 * int(waves) // AMD[chip]


folder.mkdir(exist_ok=True)
source = folder / "in.mlir"
bodies = [write_kernel(number, *kernel) for number, kernel in enumerate(KERNELS)]
source.write_text("\n".join(["gpu.module @m {", *bodies, "}"]))
chips, ask = (NVIDIA, ask_nvidia) if vendor == "nvidia" else (AMD, ask_amd)
if vendor == "nvidia":
    calculator = Path(__file__).with_name("occupancy.cpp")
    run("clang++", f"-I{cuda}/include", calculator, "-o", folder / "occupancy")

report = run("kl-compile", source, "--target=" + ",".join(chips), "--emit=resources")
rows = {(row[0], row[-1]): row for row in map(str.split, report.splitlines()[1:])}
assert len(rows) == len(chips) * len(KERNELS), report
for chip in chips:
    for number, (registers, spilled, occupancy) in enumerate(ask(chip)):
        values, shared, threads = KERNELS[number]
        row = rows[chip, f"k{number}"]
        assert row[1:5] == list(map(str, (registers, spilled, shared, threads))), row
        assert spilled or values < 300, row
        # LLVM counts whole waves of a unit, where we count whole blocks.
        slack = 0 if vendor == "nvidia" else 100 // AMD[chip]
        assert abs(int(row[5].rstrip("%")) - occupancy) <= slack, (row, occupancy)
