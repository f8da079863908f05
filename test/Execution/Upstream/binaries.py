# Kernels that upstream has already compiled, in each of its formats, take memrefs as
# whole descriptors and run beside one that we compile.
# CHIPS: sm_90 gfx942
# GPUS: sm_90
# NEEDS: cuda
# GPU-ONLY: gpu.binary
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHIP = sys.argv[1]
VIEW = "memref<?xindex, strided<[?], offset: ?>>"


def find_tool(name):
    return shutil.which(f"{name}-22") or shutil.which(name)


def module(name):
    return f"""gpu.module @{name} {{
  gpu.func @append(%digits: {VIEW}, %digit: index) kernel {{
    %ten = arith.constant 10 : index
    %i = gpu.thread_id x
    %old = memref.load %digits[%i] : {VIEW}
    %shifted = arith.muli %old, %ten : index
    %new = arith.addi %shifted, %digit : index
    memref.store %new, %digits[%i] : {VIEW}
    gpu.return
  }}
}}"""


def binary(format):
    with tempfile.TemporaryDirectory() as rocm:
        if CHIP.startswith("sm_"):
            dialect, target, toolkit = "nvvm", f"chip={CHIP} features=+ptx80", ""
        else:
            # Upstream looks for its linker only inside a ROCm installation.
            linker = Path(rocm, "llvm/bin/ld.lld")
            linker.parent.mkdir(parents=True)
            linker.symlink_to(find_tool("ld.lld"))
            dialect, target, toolkit = "rocdl", f"chip={CHIP}", f"toolkit={rocm}"
        passes = [
            f"gpu.module(convert-gpu-to-{dialect},reconcile-unrealized-casts)",
            f"{dialect}-attach-target{{{target}}}",
            f"gpu-module-to-binary{{format={format} {toolkit}}}",
        ]
        pipeline = f"--pass-pipeline=builtin.module({','.join(passes)})"
        command = [find_tool("mlir-opt"), pipeline, "--mlir-print-local-scope"]
        text = subprocess.check_output(command, input=module(format), text=True)
    return next(line for line in text.splitlines() if "gpu.binary" in line)


formats = ["isa", "bin", "fatbin"] if CHIP.startswith("sm_") else ["bin"]
print("module attributes {gpu.container_module} {")
print(*map(binary, formats), module("source"), sep="\n")
print(f"""func.func @main() {{
vector.print str "started\\n"
// OUT: started
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%cells = gpu.alloc() : memref<5xindex>
gpu.memset %cells, %c0 : memref<5xindex>, index
%odd = memref.subview %cells[%c1] [%c2] [%c2] : memref<5xindex> to {VIEW}""")
digits = ""
for digit, name in enumerate([*formats, "source"], start=1):
    digits += str(digit)
    print(f"""%{name} = arith.constant {digit} : index
gpu.launch_func @{name}::@append blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1)
    args(%odd : {VIEW}, %{name} : index)""")
print(f"""%host = memref.alloca() : memref<5xindex>
gpu.memcpy %host, %cells : memref<5xindex>, memref<5xindex>
%all = vector.load %host[%c0] : memref<5xindex>, vector<5xindex>
vector.print %all : vector<5xindex>
// OUT: ( 0, {digits}, 0, {digits}, 0 )
return
}}
}}""")
