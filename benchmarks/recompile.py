"""Times kl-compile with a warm cache beside upstream, and as one kernel grows."""

import dataclasses
import os
import statistics
import tempfile
from pathlib import Path

import kernels
from harness import Tool, make_parser, measure
from peers import ROCDL_PASSES, Contest, find_contests

ROUNDS = 9


def with_cache(tool: Tool) -> Tool:
    command = [word for word in tool.pipeline[0] if word != "--no-cache"]
    return Tool(tool.name, [command])


def lengthen(kernel: kernels.Kernel, constant: float) -> kernels.Kernel:
    """One more line, which also moves every later line of the file."""
    step = kernels.Step("arith.mulf", "", constant)
    return dataclasses.replace(kernel, steps=(*kernel.steps, step))


def time_edits(contest: Contest, count: int, seed: int, folder: Path) -> list[float]:
    """Median seconds of upstream, of ours after an edit, and of ours after none."""
    ours = with_cache(contest.tools[0])
    upstream = next(tool for tool in contest.tools if tool.name == "upstream")
    module = kernels.generate(count, seed)
    (folder / "in.mlir").write_text(kernels.to_mlir(module))
    measure(ours, folder)
    rounds = []
    for number in range(ROUNDS):
        edited = number * count // ROUNDS
        module[edited] = lengthen(module[edited], 1.5 + number)
        (folder / "in.mlir").write_text(kernels.to_mlir(module))
        rounds.append([measure(t, folder).seconds for t in (upstream, ours, ours)])
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def time_length(tool: Tool, steps: int, seed: int, folder: Path) -> float:
    many = kernels.generate(steps, seed)
    kernel = dataclasses.replace(many[0], steps=tuple(k.steps[0] for k in many))
    (folder / "in.mlir").write_text(kernels.to_mlir([kernel]))
    return statistics.median(measure(tool, folder).seconds for _ in range(3))


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--kernels", type=int, default=200)
    parser.add_argument("--steps", type=int, nargs="+", default=[30, 300, 3000])
    parser.add_argument("--seed", type=int, default=1, help="picks the kernels")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        tools = options.bin.resolve()
        contests = find_contests(tools, options.llvm, folder, ROCDL_PASSES)
        print(f"\n{options.kernels} kernels: ms, upstream's time over ours\n")
        print("| Output | Upstream | One kernel edited | Nothing changed |")
        print("|---|---:|---:|---:|")
        for contest in contests:
            theirs, *ours = time_edits(contest, options.kernels, options.seed, folder)
            cells = [f"{time * 1000:.0f} ms, {theirs / time:.1f}x" for time in ours]
            print(f"| {contest.title} | {theirs * 1000:.0f} ms | {' | '.join(cells)} |")

        print("\nOne kernel of so many steps, with no cache\n")
        print(f"| Output | {' | '.join(map(str, options.steps))} |")
        print("|---" + "|---:" * len(options.steps) + "|")
        for contest in contests:
            times = [
                time_length(contest.tools[0], steps, options.seed, folder)
                for steps in options.steps
            ]
            cells = [f"{time * 1000:.0f} ms" for time in times]
            print(f"| {contest.title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
