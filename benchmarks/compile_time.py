"""Times source to object for kl-compile and its peers, in one run."""

import shutil
import statistics
import tempfile
from pathlib import Path

import kernels
from harness import Result, make_parser, measure
from peers import ROCDL_PASSES, VIEWS_AND_AFFINE, Contest, find_contests


def race(contest: Contest, folder: Path, budget: float) -> list[Result]:
    """Takes turns, so that drift hits all alike, and gives each one's median."""
    runs: list[list[Result]] = [[] for _ in contest.tools]
    for _ in range(21):
        for tool, results in zip(contest.tools, runs, strict=True):
            if sum(result.seconds for result in results) < budget:
                results.append(measure(tool, folder))
    return [
        Result(
            statistics.median(result.seconds for result in results),
            max(result.peak_mib for result in results),
        )
        for results in runs
    ]


def write_generated(count: int, seed: int, folder: Path) -> None:
    generated = kernels.generate(count, seed)
    (folder / "in.mlir").write_text(kernels.to_mlir(generated))
    (folder / "in.cu").write_text(kernels.to_cuda(generated))


def print_row(name: str, results: list[Result]) -> None:
    cells = [
        f"{result.seconds * 1000:.0f} ms, {result.peak_mib:.0f} MiB, "
        f"{result.seconds / results[0].seconds:.2f}x"
        for result in results
    ]
    print(f"| {name} | " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--kernels", type=int, nargs="+", default=[1, 20, 200, 2000])
    parser.add_argument("--seed", type=int, default=1, help="picks the kernels")
    parser.add_argument("--budget", type=float, default=6, help="seconds for each cell")
    parser.add_argument("--skip", nargs="+", default=[], help="tools to leave out")
    parser.add_argument(
        "--files",
        type=Path,
        nargs="+",
        help="programs in upstream's dialects, to time in place of generated kernels",
    )
    options = parser.parse_args()
    # A file has no CUDA C++ twin.
    skipped = options.skip + (["nvcc", "clang"] if options.files else [])
    rocdl_passes = (VIEWS_AND_AFFINE if options.files else "") + ROCDL_PASSES

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for contest in find_contests(
            options.bin.resolve(), options.llvm, folder, rocdl_passes
        ):
            tools = [tool for tool in contest.tools if tool.name not in skipped]
            print(f"\n{contest.title}: ms, peak MiB, time over kl-compile's\n")
            heading = "File" if options.files else "Kernels"
            print(f"| {heading} | " + " | ".join(tool.name for tool in tools) + " |")
            print("|---:" * (len(tools) + 1) + "|")
            for case in options.files or options.kernels:
                if isinstance(case, Path):
                    shutil.copyfile(case, folder / "in.mlir")
                else:
                    write_generated(case, options.seed, folder)
                results = race(Contest(contest.title, tools), folder, options.budget)
                print_row(str(case), results)


if __name__ == "__main__":
    main()
