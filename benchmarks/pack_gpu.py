"""Packs the benchmarks that need an sm_90 GPU, for a machine with the CUDA toolkit.

Everything is compiled here, so one ptxas assembles both our kernels and nvcc's.
"""

import shlex
import tarfile
import tempfile
from pathlib import Path

from harness import capture, find_cuda, make_parser
from peers import CHIP, NVCC

HERE = Path(__file__).resolve().parent
RUN = """#!/bin/sh
cd "$(dirname "$0")" || exit
status=0
for benchmark in device_kernels launch_cost; do
  (cd $benchmark && nvcc -arch=sm_90 ./*.o -lcuda -o main && ./main) || status=1
done
exit $status
"""


def stage(sources: Path, folder: Path, compiler: list[str]) -> None:
    folder.mkdir(parents=True)
    for source in sources.glob("*.mlir"):
        capture(*compiler, source, "-o", folder / f"{source.stem}.o")
        capture(*compiler, source, "--emit=header", "-o", folder / f"{source.stem}.h")
    for source in sources.glob("*.cu"):
        # That one is loaded through the driver, as upstream loads its kernels.
        is_module = source.stem == "upstream_kernel"
        mode, suffix = ("-cubin", "cubin") if is_module else ("-c", "o")
        capture(
            *NVCC, mode, f"-I{folder}", source, "-o", folder / f"{source.stem}.{suffix}"
        )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--flags", default="", help="more options for kl-compile")
    parser.add_argument("--output", type=Path, default=Path("build/gpu-bench.tar.gz"))
    options = parser.parse_args()
    compiler = ["env", f"CUDA_ROOT={find_cuda()}", f"{options.bin}/kl-compile"]
    compiler += [f"--target={CHIP}", *shlex.split(options.flags)]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for benchmark in ("device_kernels", "launch_cost"):
            stage(HERE / benchmark, folder / benchmark, compiler)
        (folder / "run").write_text(RUN)
        (folder / "run").chmod(0o755)
        with tarfile.open(options.output, "w:gz") as tar:
            tar.add(folder, "gpu-bench")
    print(f"On a GPU machine: tar xf {options.output.name} && gpu-bench/run")


if __name__ == "__main__":
    main()
