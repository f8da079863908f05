"""Checks the shuffles that clang compiles from a vendor's header against the model.

kl.shuffle is tested against the same model, so the two agree, and the simulator
is tried on device code that our lowering did not write.
"""

import random
import re
import shutil
import subprocess

from program import Program
from shuffle_cases import THREADS, random_values
from warp_model import MODES, WIDTHS, shuffle_source

# Row r of `out` takes operand r. Blocks take the widths in turn at run time.
SOURCE = """
extern "C" __global__ void run_time_MODE(const long long *in, long long *out) {
  int value = in[VALUES + threadIdx.x];
  int width = 1 << blockIdx.x;
  for (int row = 0; row < COUNT; ++row)
    out[(row * BLOCKS + blockIdx.x) * THREADS + threadIdx.x] =
        (unsigned)SHUFFLE(value, (int)in[OPERANDS + row], width);
}
extern "C" __global__ void constant_MODE(const long long *in, long long *out) {
  int value = in[VALUES + threadIdx.x];
  CONSTANT_CASES
}
"""


def run(tool, arguments, text):
    command = [shutil.which(f"{tool}-22") or tool, *arguments, "-", "-o", "-"]
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def import_kernels(source, flags):
    flags = [*flags, "--cuda-device-only", "-O2", "-S", "-emit-llvm", "-w"]
    module = run("mlir-translate", ["--import-llvm"], run("clang", flags, source))
    head, body = re.split(r"^module .*\{\n", module, maxsplit=1, flags=re.MULTILINE)
    return head, body.rstrip().rstrip("}")


def print_program(prelude, call, flags, operands, idx_wraps=True):
    """`call` spells a mode's function, up to its value argument."""
    program = Program()
    values = random_values(random.Random(9))
    names = {"THREADS": THREADS, "BLOCKS": len(WIDTHS), "COUNT": len(operands)}
    names["VALUES"] = program.add_inputs(values, "i32")
    names["OPERANDS"] = program.add_inputs(operands, "i32")
    source = prelude + "".join(f"\n#define {n} {v}" for n, v in names.items())
    for mode in MODES:
        run_time = [(b, w) for b in operands for w in WIDTHS]
        constant = [(b, w) for b in (0, 1, 5, 16, 31) for w in WIDTHS]
        stores = "\n".join(
            f"out[{row} * THREADS + threadIdx.x] = (unsigned)SHUFFLE(value, {b}, {w});"
            for row, (b, w) in enumerate(constant)
        )
        text = SOURCE.replace("CONSTANT_CASES", stores).replace("MODE", mode)
        source += text.replace("SHUFFLE(", call(mode))
        for name, blocks, cases in (
            (f"run_time_{mode}", len(WIDTHS), run_time),
            (f"constant_{mode}", 1, constant),
        ):
            results = [
                values[shuffle_source(mode, thread, b, width)[0]]
                if idx_wraps or mode != "idx" or b < width
                else None
                for b, width in cases
                for thread in range(THREADS)
            ]
            program.foreign_kernel(name, THREADS, blocks, results)
    aliases, kernels = import_kernels(source, flags)
    program.device_code.append(kernels)
    print(aliases)
    program.print()
