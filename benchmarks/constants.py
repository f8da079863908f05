"""Times kl-compile on a module that holds one large convolution's weights."""

import random
import subprocess
import tempfile
from pathlib import Path

from harness import Tool, make_parser, measure

ON_HOST = """
memref.global "private" constant @weights : {type} = {value}
func.func @upload(%device: {type}) {{
  %weights = memref.get_global @weights : {type}
  kl.memcpy %device, %weights : {type}, {type}
  return
}}
"""

ON_DEVICE = """
gpu.module @kernels {{
  memref.global "private" constant @weights : {type} = {value}
  gpu.func @look_up(%i: index, %out: memref<f32>) kernel {{
    %weights = memref.get_global @weights : {type}
    %weight = memref.load %weights[%i, %i, %i, %i] : {type}
    memref.store %weight, %out[] : memref<f32>
    gpu.return
  }}
}}
"""

DENSE = 'dense<"0xDIGITS">'
# A resource starts with its alignment.
RESOURCES = '{-# dialect_resources: {builtin: {blob: "0x04000000DIGITS"}} #-}'

FILTER_BYTES = 512 * 3 * 3 * 4


def write_module(path: Path, text: str, filters: int) -> None:
    """Writes piece by piece: a child's peak memory is never below its parent's."""
    head, tail = text.split("DIGITS")
    generator = random.Random(1)
    with path.open("w") as file:
        file.write(head)
        for _ in range(filters):
            file.write(generator.randbytes(FILTER_BYTES).hex())
        file.write(tail)


def write_forms(template: str, size: int, kl_opt: Path, folder: Path) -> list[Path]:
    filters = size // FILTER_BYTES
    memref = f"memref<{filters}x512x3x3xf32>"
    resource = template.format(type=memref, value="dense_resource<blob>") + RESOURCES
    texts = {"dense": template.format(type=memref, value=DENSE), "resource": resource}
    forms = []
    for name, text in texts.items():
        source, bytecode = folder / f"{name}.mlir", folder / f"{name}.mlirbc"
        write_module(source, text, filters)
        subprocess.run([kl_opt, source, "--emit-bytecode", "-o", bytecode], check=True)
        forms += [source, bytecode]
    return forms


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--targets", nargs="+", default=["sm_90", "gfx942"])
    options = parser.parse_args()
    tools, size = options.bin.resolve(), options.megabytes * 10**6

    print(f"\n{options.megabytes} MB of constants: time, peak memory, peak over size\n")
    print("| Place | Form | " + " | ".join(options.targets) + " |")
    print("|---|---" + "|---:" * len(options.targets) + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for place, template in (("host", ON_HOST), ("gpu.module", ON_DEVICE)):
            for form in write_forms(template, size, tools / "kl-opt", folder):
                command = [
                    str(tools / "kl-compile"),
                    form.name,
                    "--no-cache",
                    "-o",
                    "o",
                ]
                results = [
                    measure(Tool(form.name, [[*command, f"--target={chip}"]]), folder)
                    for chip in options.targets
                ]
                cells = [
                    f"{result.seconds:.2f} s, {result.peak_mib:.0f} MiB, "
                    f"{result.peak_mib * 2**20 / size:.1f}x"
                    for result in results
                ]
                print(f"| {place} | {form.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
