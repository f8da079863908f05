#!/usr/bin/env python3
"""Feeds mutated test inputs to kl-opt and kl-compile, and reports crashes and hangs.

Each distinct fault is saved as an input and a `.log` whose first line is the command.
Those within upstream's parser or verifiers are listed, but do not fail the run.
"""

from __future__ import annotations

import argparse
import collections
import functools
import hashlib
import itertools
import os
import random
import re
import shlex
import sys
import time
from pathlib import Path

from faults import READ_ONLY, Fault, Runner
from mutations import TextMutator, mutate_bytes

ROOT = Path(__file__).resolve().parents[2]
CHIPS = ("sm_75", "sm_90", "sm_90", "sm_120", "gfx942", "gfx942", "gfx1100")
MAX_BYTES = 20_000
BYTECODE = b"ML\xefR"
PASSES = (
    "--canonicalize",
    "--inline",
    "--convert-gpu-to-kl",
    "--convert-kl-to-gpu",
    "--convert-kl-to-nvvm",
    "--convert-kl-to-rocdl",
    "--convert-kl-to-runtime",
    "--kl-check-target",
    "--kl-expand-memset",
    "--kl-flatten-modules",
    "--kl-relax-floats",
    "--kl-resolve-exports",
    "--kl-set-kernel-attributes=max-threads=64",
    "--kl-shard-kernels",
    "--kl-specialize-kernels",
)
COMPILER_OPTIONS = (
    "-g",
    "--device=sim",
    "--emit=header",
    "--emit=asm",
    "--emit=llvm",
    "--host-only",
    "--host-triple=aarch64-linux-gnu",
    "--launch-abi=push-pop",
    "--launch-abi=legacy",
    "--default-stream=per-thread",
    "--rdc",
    "--no-cache",
    "--no-optimize",
    "--fast-math",
)


def read_corpus(folders: list[Path]) -> list[str]:
    """Each part of each file, without comments."""
    parts = []
    for path in sorted(p for folder in folders for p in folder.rglob("*.mlir")):
        text = path.read_text(errors="replace")
        for part in re.split(r"^// ?---.*$", text, flags=re.MULTILINE):
            code = re.sub(r"^ *(//.*)?\n", "", part, flags=re.MULTILINE)
            if code.strip() and len(code) < MAX_BYTES:
                parts.append(code)
    return parts


def choose_command(rng: random.Random) -> list[str]:
    chip = rng.choice(CHIPS)
    if rng.random() < 0.1:
        return ["kl-opt", f"--kl-lower=target={chip}"]
    if rng.random() < 0.4:
        return ["kl-opt", *rng.sample(PASSES, rng.choice((1, 1, 2)))]
    command = [
        "kl-compile",
        "-",
        f"--target={chip}",
        "-j1",
        "-o",
        os.devnull,
    ]
    # The assembler is not ours, and would take most of the time.
    command += ["--embed=ptx"] * chip.startswith("sm_")
    return command + rng.sample(COMPILER_OPTIONS, rng.choice((0, 0, 1)))


class Fuzzer:
    def __init__(self, runner: Runner, corpus: list[str], output: Path) -> None:
        self.runner, self.corpus, self.output = runner, corpus, output
        self.seen: set[tuple[str, ...]] = set()
        self.tally: collections.Counter[str] = collections.Counter()
        self.convert = functools.lru_cache(maxsize=None)(self.run_conversion)

    def run_conversion(self, text: str, option: str) -> bytes:
        """Empty for an input that is invalid on purpose."""
        return self.runner.run(["kl-opt", option], text.encode()).output

    def make_input(self, rng: random.Random) -> bytes:
        text, choice = rng.choice(self.corpus), rng.random()
        if not self.convert(text, "--emit-bytecode"):
            # Favours valid inputs, which are fewer but reach further.
            text = rng.choice(self.corpus)
        if choice < 0.03:
            return mutate_bytes(rng, text.encode())
        if choice < 0.2 and (bytecode := self.convert(text, "--emit-bytecode")):
            return mutate_bytes(rng, bytecode)
        if choice < 0.4:
            # The generic form reaches states that the ops' own syntax cannot.
            generic = self.convert(text, "--mlir-print-op-generic")
            text = generic.decode(errors="replace") or text
        return TextMutator(rng, self.corpus).mutate(text).encode()

    def try_seed(self, seed: int) -> None:
        """Spends more runs on the inputs that get past the verifiers."""
        rng = random.Random(seed)
        data = self.make_input(rng)
        self.tally["inputs"] += 1
        if self.attempt(READ_ONLY, data):
            self.tally["valid"] += 1
            for _ in range(3):
                self.attempt(choose_command(rng), data)
        elif rng.random() < 0.1 and not data.startswith(BYTECODE):
            self.attempt(choose_command(rng), data)

    def attempt(self, command: list[str], data: bytes) -> bool:
        outcome = self.runner.run(command, data)
        self.tally["runs"] += 1
        if outcome.fault:
            self.record(outcome.fault, data)
        return outcome.status == 0

    def record(self, fault: Fault, data: bytes) -> None:
        owner = "upstream" if fault.within_upstream_reader else "ours"
        self.tally[owner] += 1
        if fault.signature in self.seen:
            return
        self.seen.add(fault.signature)
        digest = hashlib.sha256(repr(fault.signature).encode()).hexdigest()
        path = self.output / f"{owner}-{digest[:8]}.input"
        self.output.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        lines = [
            shlex.join(fault.command),
            fault.kind,
            *(name[:200] for name in fault.stack),
            "",
            fault.log[:8000],
        ]
        path.with_suffix(".log").write_text("\n".join(lines))
        print(
            f"{owner}: {shlex.join(fault.command)} < {path}",
            *fault.signature,
            sep="\n    ",
            flush=True,
        )

    def replay(self, path: Path) -> None:
        log = path.with_suffix(".log").read_text()
        self.tally["inputs"] += 1
        self.attempt(shlex.split(log.partition("\n")[0]), path.read_bytes())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--count", type=int, default=1000, help="how many inputs")
    length.add_argument("--minutes", type=float, help="how long to run")
    length.add_argument("--replay", type=Path, nargs="+", help="saved inputs to retry")
    parser.add_argument(
        "--corpus", type=Path, nargs="+", default=[ROOT / "test", ROOT / "examples"]
    )
    parser.add_argument("--hang-seconds", type=int, default=20, help="of CPU time")
    parser.add_argument("--output", type=Path, default=Path("build/fuzz/faults"))
    options = parser.parse_args()
    corpus = read_corpus(options.corpus)
    if not corpus:
        parser.error("the corpus has no .mlir files")
    fuzzer = Fuzzer(Runner(options.bin, options.hang_seconds), corpus, options.output)

    start = time.monotonic()
    if options.replay:
        for path in options.replay:
            fuzzer.replay(path)
    elif options.minutes:
        seeds = itertools.count(options.seed)
        while time.monotonic() - start < 60 * options.minutes:
            fuzzer.try_seed(next(seeds))
    else:
        for seed in range(options.seed, options.seed + options.count):
            fuzzer.try_seed(seed)
    tally = fuzzer.tally
    print(
        f"{tally['inputs']} inputs, {tally['valid']} valid, {tally['runs']} runs, "
        f"{sum(os.times()[:4]):.0f} s of CPU time: "
        f"{tally['upstream']} faults in upstream's reader, {tally['ours']} in our tools"
    )
    return 1 if tally["ours"] else 0


if __name__ == "__main__":
    sys.exit(main())
