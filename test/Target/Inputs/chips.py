"""Holds each row of the chip table to the vendor's assembler.

Usage: chips.py assemble|shared|ptx-version sm_|gfx
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).parents[2]
ROW = r'\.name = "([^"]+)",(?:.*\.ptx = (\d+))?'
ROWS = dict(re.findall(ROW, (TESTS.parent / "lib/Target/Chip.cpp").read_text()))


def run(*command, text="", check=False):
    result = subprocess.run(
        command, input=text, text=True, capture_output=True, check=False
    )
    assert not check or result.returncode == 0, (command, result.stderr)
    return result


def assemble(chip, folder):
    output = folder / "out.o"
    source = TESTS / "Inputs/program.mlir"
    result = run("kl-compile", source, f"--target={chip}", "-o", output, check=True)
    assert not result.stderr, (chip, result.stderr)
    name = chip.partition(":")[0]
    mark = f"-arch {name} " if name.startswith("sm_") else f"amdhsa--{name}"
    assert mark.encode() in output.read_bytes(), chip


def ptxas(chip, folder, version, body=""):
    source = folder / "in.ptx"
    source.write_text(
        f".version {version // 10}.{version % 10}\n.target {chip}\n.address_size 64\n"
        f".visible .entry k() {{\n{body}\nret;\n}}\n"
    )
    return run("ptxas", "-arch", chip, source, "-o", folder / "out").returncode == 0


def vendor_takes_shared(chip, folder, size):
    if chip.startswith("sm_"):
        body = f".shared .b8 tile[{size}];\nst.volatile.shared.u8 [tile], 0;"
        return ptxas(chip, folder, int(ROWS[chip]), body)
    text = f"""@tile = addrspace(3) global [{size} x i8] poison
        define amdgpu_kernel void @k() {{
          store volatile i8 0, ptr addrspace(3) @tile
          ret void
        }}"""
    processor = f"-mcpu={chip.partition(':')[0]}"
    return (
        run("llc", "-mtriple=amdgcn-amd-amdhsa", processor, text=text).returncode == 0
    )


def shared(chip, folder):
    text = """gpu.module @m {
      gpu.func @k() workgroup(%x: memref<1000000xi8, 3>) kernel { gpu.return }
    }"""
    error = run("kl-compile", "-", f"--target={chip}", "--emit=asm", text=text).stderr
    limit = int(re.search(r"above the limit of (\d+)", error)[1])
    assert vendor_takes_shared(chip, folder, limit), (chip, limit)
    assert not vendor_takes_shared(chip, folder, limit + 1), (chip, limit)


def ptx_version(chip, folder):
    version = int(ROWS[chip])
    assert ptxas(chip, folder, version), chip
    # Left to itself, llc picks the lowest that it can write.
    lowest = run("llc", "-mtriple=nvptx64", f"-mcpu={chip}", check=True).stdout
    assert f".version {version // 10}.{version % 10}" in lowest, (chip, lowest)


check = {"assemble": assemble, "shared": shared, "ptx-version": ptx_version}[
    sys.argv[1]
]
chips = [name for name in ROWS if name.startswith(sys.argv[2])]
assert chips
with tempfile.TemporaryDirectory() as folder:
    for chip in chips:
        check(chip, Path(folder))
