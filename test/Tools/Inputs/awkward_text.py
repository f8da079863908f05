"""Prints a program that has awkward text in every name, location and message.

`program` prints it, and `output` what running it must print. The other arguments
print programs that fail, with FORMAT in the name, location and message.
"""

from __future__ import annotations

import sys

FORMAT = "100%s %n %d%"
TEXTS = [
    FORMAT,
    "a b",
    "a-b",
    "a.b",
    "a_b",
    "größe ☃",
    "1st",
    "$",
    "back\\slash\\",
    "tab\tand\rreturn",
    "*/ /* // ??/",
    # Each would show as INJECTED if it were ever taken for code.
    'quote"\n.entry INJECTED() { ret; }\n"',
    "line\n#error INJECTED\n",
    "line\n.error INJECTED\n",
    "{0} ${1}",
    "\x7f\x01",
]


def quoted(text: str) -> str:
    return '"' + "".join(f"\\{byte:02X}" for byte in text.encode()) + '"'


def device_code(number: int, text: str) -> str:
    function, variable, shared = (quoted(f"{text}{end}") for end in "fvs")
    return f"""gpu.module @{quoted(f"{text}m")} {{
  memref.global @{variable} : memref<i32> = dense<{number}>
  memref.global "private" @{shared} : memref<i32, 3>
  func.func @{function}() -> i32 attributes {{no_inline}} {{
    %variable = memref.get_global @{variable} : memref<i32>
    %value = memref.load %variable[] : memref<i32> loc({quoted(text)}:2:3)
    return %value : i32
  }} loc({quoted(text)}:1:1)
  gpu.func @{quoted(text)}(%out: memref<i32>) kernel {{
    %shared = memref.get_global @{shared} : memref<i32, 3>
    %value = func.call @{function}() : () -> i32 loc({quoted(text)}("in.mlir":5:6))
    memref.store %value, %shared[] : memref<i32, 3>
    gpu.barrier
    %back = memref.load %shared[] : memref<i32, 3>
    memref.store %back, %out[] : memref<i32> loc({quoted(text)}:7:8)
    gpu.return
  }} loc({quoted(text)}:4:1)
  gpu.func @{quoted(f"{text}unused")}() kernel {{ gpu.return }}
}}"""


def host_code(text: str, threads: int = 1) -> str:
    kernel = f"@{quoted(f'{text}m')}::@{quoted(text)}"
    return f"""memref.global @{quoted(f"{text}g")} : memref<index> = dense<{threads}>
func.func @{quoted(f"{text}h")}() {{
  %size = memref.get_global @{quoted(f"{text}g")} : memref<index>
  %threads = memref.load %size[] : memref<index>
  %out = kl.alloc() managed : memref<i32>
  %config = kl.configure grid(1) block(%threads)
  kl.launch {kernel}<<<%config>>>(%out) : (memref<i32>) -> () loc({quoted(text)}:9:10)
  kl.synchronize
  %value = memref.load %out[] : memref<i32>
  vector.print str {quoted(f"{text}: ")}
  vector.print %value : i32
  kl.free %out managed : memref<i32>
  return
}} loc({quoted(text)}:8:1)"""


def program(texts: list[str], threads: int = 1) -> str:
    parts = [device_code(number, text) for number, text in enumerate(texts)]
    parts += [host_code(text, threads) for text in texts]
    calls = [f"call @{quoted(f'{text}h')}() : () -> ()" for text in texts]
    return "\n".join([*parts, "func.func @main() {", *calls, "return\n}\n"])


def failing_assert(in_kernel: bool) -> str:
    check = f"""%no = arith.constant false
    cf.assert %no, {quoted(FORMAT)} loc({quoted(FORMAT)}:3:4)"""
    return f"""gpu.module @kernels {{
  gpu.func @{quoted(FORMAT)}() kernel {{
    {check if in_kernel else ""}
    gpu.return
  }}
}}
func.func @main() {{
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@{quoted(FORMAT)}<<<%config>>>() : () -> ()
  kl.synchronize
  {check}
  return
}}
"""


RESULTS = {
    "program": program(TEXTS),
    "output": "".join(f"{text}: {number}\n" for number, text in enumerate(TEXTS)),
    "launch": program([FORMAT], threads=2000),
    "host-assert": failing_assert(in_kernel=False),
    "device-assert": failing_assert(in_kernel=True),
}
sys.stdout.buffer.write(RESULTS[sys.argv[1]].encode())
