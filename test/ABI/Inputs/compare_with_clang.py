"""Checks that our host code makes the runtime calls that clang's makes.

Each side's launches are linked with each side's kernels and a recording runtime.
Prints the calls of the program that is all ours.
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
from pathlib import Path

import signatures

HERE = Path(__file__).resolve().parent

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("language", choices=["cuda", "hip"])
parser.add_argument("abi", choices=["direct", "push-pop", "legacy"])
parser.add_argument("--per-thread", action="store_true")
parser.add_argument("--aarch64", action="store_true", help="run under qemu")
options = parser.parse_args()
is_cuda = options.language == "cuda"
is_legacy = options.abi == "legacy"

chip = "sm_90" if is_cuda else "gfx942"
ours = ["kl-compile", f"--target={chip}", f"--launch-abi={options.abi}"]
ours += ["--embed=ptx", "--external-kernels=clang"] if is_cuda else []
cc = ["clang", "-O1", "-w", f"-I{HERE}"]
theirs = ["-x", options.language, f"--offload-arch={chip}", "--cuda-host-only"]
theirs += ["-nogpuinc", "-nogpulib", "-fno-exceptions", "-include", "bare_runtime.h"]
# Without an image, clang registers nothing.
theirs += ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", "image"]
if is_cuda:
    theirs += ["--cuda-path=/nonexistent", "-D__CUDACC__"]
    theirs += ["-Xclang", f"-target-sdk-version={'9.0' if is_legacy else '12.9'}"]
elif is_legacy:
    theirs += ["-fno-hip-new-launch-api"]
else:
    theirs += ["-fhip-new-launch-api"]
if options.per_thread:
    ours += ["--default-stream=per-thread"]
    theirs += ["-Xclang", "-fgpu-default-stream=per-thread"]
emulator = []
if options.aarch64:
    ours += ["--host-triple=aarch64-linux-gnu"]
    cc += ["--target=aarch64-linux-gnu", "-fuse-ld=lld", "-static"]
    emulator = ["qemu-aarch64"]


def build(command, name, text, suffix=".o"):
    Path(name).write_text(text)
    subprocess.run([*command, name, "-o", name + suffix], check=True)
    return name + suffix


def link(name, *objects):
    subprocess.run([*cc, *common, *objects, "-o", name], check=True)
    return name


def record(program, failing):
    return subprocess.run(
        [*emulator, f"./{program}"],
        env={**os.environ, "RECORDER_FAILS": failing},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.splitlines()


def normalize(lines, is_direct):
    """Kernels are registered in any order and in any number of images."""
    registration = {line for line in lines if re.match(r"__\w+[Rr]egister", line)}
    return sorted(registration) + [
        line
        for line in lines
        if line not in registration and not (is_direct and "CallConfiguration" in line)
    ]


options.folder.mkdir(parents=True, exist_ok=True)
os.chdir(options.folder)
Path("image").write_text("never loaded")
cases = dict(signatures.SIGNATURES)
if not is_cuda:
    # AMD lays out a struct of such integers unlike the host, so it is refused.
    del cases["wide_integers"]
clang = [*cc, "-c", *theirs]
common = [
    build([*cc, "-c"], "main.c", signatures.write_main(cases)),
    build([*cc, "-c"], "recorder.c", (HERE / "recorder.c").read_text()),
]
launches = signatures.write_cpp_launches(cases)
their_kernels = build(clang, "kernels.cu", signatures.write_cpp_kernels(cases, True))
their_launches = build(
    clang, "launches.cu", signatures.write_cpp_kernels(cases, False) + launches
)
kernels = signatures.write_mlir(cases, defined=True, launches=False)
our_kernels = build(ours, "kernels.mlir", kernels)
header = build([*ours, "--emit=header"], "kernels.mlir", kernels, ".h")
header_launches = build(clang, "header.cu", f'#include "{header}"\n{launches}')
our_launches = build(ours, "launches.mlir", signatures.write_mlir(cases, False, True))
our_program = build(ours, "all.mlir", signatures.write_mlir(cases, True, True))
indirect = build(ours, "indirect.mlir", signatures.write_mlir(cases, True, True, True))

reference = link("clang", their_launches, their_kernels)
programs = [
    link("we-launch-ours", our_program),
    link("we-launch-values", indirect),
    link("we-launch-theirs", our_launches, their_kernels),
    link("they-launch-ours", their_launches, our_kernels),
    link("they-launch-ours-by-header", header_launches, our_kernels),
]
failures = {
    "direct": [],
    "push-pop": ["PushCall"],
    "legacy": ["ConfigureCall", "SetupArgument"],
}
differences = []
for failing in ["no call", *failures[options.abi]]:
    calls = record(reference, failing)
    for program in programs:
        is_direct = options.abi == "direct" and program.startswith("we-")
        differences += difflib.unified_diff(
            normalize(calls, is_direct),
            normalize(record(program, failing), False),
            f"clang, where {failing} fails",
            program,
            lineterm="",
        )
if differences:
    sys.exit("\n".join(line[:160] for line in differences[:200]))
print("\n".join(record(programs[0], "no call")))
