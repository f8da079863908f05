"""Runs a tool, and tells a crash or a hang from an ordinary refusal."""

from __future__ import annotations

import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

MEMORY_MIB = 3000
SANITIZER_OPTIONS = (
    # MLIR's own libraries are not instrumented, so poison that inline code sets
    # would never be cleared.
    "allow_user_poisoning=0",
    "detect_container_overflow=0",
    "detect_leaks=0",
    "abort_on_error=1",
    "symbolize=0",
    f"hard_rss_limit_mb={MEMORY_MIB}",
    f"max_allocation_size_mb={MEMORY_MIB}",
)
# Parses, verifies and prints, and runs no pass.
READ_ONLY = ["kl-opt"]

FRAME = re.compile(
    r"^#\d+ +(?:0x\w+ in )?(.*) \(.*\)(?: from .*| at .*)?$", re.MULTILINE
)
PLUMBING = re.compile(
    r"^(_|\?\?|std::|abort|raise|malloc|free|new|llvm::(report_|function_ref|SmallVec))"
)
# mlir-tblgen writes `readProperties`, and the templates around it are upstream's.
OURS = re.compile(r"\bkl::(?!.*readProperties)")
READER = re.compile(r"mlir::(parse\w*SourceFile|readBytecodeFile|BytecodeReader)")
KINDS = re.compile(
    r"AddressSanitizer: [\w-]+|Assertion `.*' failed|LLVM ERROR: [a-zA-Z ]+"
)


def without_arguments(name: str) -> str:
    name = name.replace("(anonymous namespace)::", "")
    while (shorter := re.sub(r"<[^<>]*>|\([^()]*\)| const| \[.*\]", "", name)) != name:
        name = shorter
    return name.split(" ")[-1]


@dataclass(frozen=True)
class Fault:
    command: list[str]
    kind: str
    # Function names, innermost first. Empty without gdb.
    stack: list[str]
    log: str

    @property
    def signature(self) -> tuple[str, ...]:
        """A hang is caught anywhere in its loop, so only our nearest frame counts."""
        names = [without_arguments(name) for name in self.stack]
        names = [name for name in names if not PLUMBING.search(name)]
        nearest = [name for name in names if OURS.search(name)][:1]
        top = names[: 0 if self.kind == "hang" else 3]
        return tuple(dict.fromkeys([self.kind, *top, *nearest]))

    @property
    def within_upstream_reader(self) -> bool:
        """It struck while reading, and not under a parser or verifier of ours."""
        for name in self.stack:
            if OURS.search(name):
                return False
            # After a pass of ours, the verifier is checking our work.
            verifies_input = self.command == READ_ONLY and "mlir::verify(" in name
            if verifies_input or READER.search(name):
                return True
        return self.command == READ_ONLY


@dataclass(frozen=True)
class Outcome:
    status: int
    output: bytes
    fault: Fault | None


def is_sanitized(tool: Path) -> bool:
    environment = {**os.environ, "ASAN_OPTIONS": "help=1:detect_leaks=0"}
    run = subprocess.run(
        [tool, "--version"], env=environment, capture_output=True, check=False
    )
    return b"AddressSanitizer" in run.stderr


def name_fault(status: int, log: str) -> str:
    if status in (-signal.SIGXCPU, -signal.SIGKILL):
        return "hang"
    if re.search("out of memory|bad_alloc|rss limit|allocation-size-too-big", log):
        return "out of memory"
    if found := KINDS.search(log):
        return found[0]
    return signal.Signals(-status).name if status < 0 else f"exit status {status}"


class Runner:
    def __init__(self, folder: Path, cpu_seconds: int) -> None:
        self.folder, self.cpu_seconds = folder.resolve(), cpu_seconds
        self.sanitized = is_sanitized(self.folder / "kl-opt")
        self.cache = tempfile.TemporaryDirectory()
        self.environment = {
            "ASAN_OPTIONS": ":".join(SANITIZER_OPTIONS),
            **os.environ,
            "LLVM_DISABLE_SYMBOLIZATION": "1",
            "XDG_CACHE_HOME": self.cache.name,
        }

    def set_limits(self) -> None:
        """Counts CPU time, so that a busy machine does not look like a hang."""
        resource.setrlimit(
            resource.RLIMIT_CPU, (self.cpu_seconds, self.cpu_seconds + 5)
        )
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not self.sanitized:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MIB << 20,) * 2)

    def spawn(self, command: list[str], data: bytes) -> tuple[int, bytes, str]:
        try:
            run = subprocess.run(
                command,
                input=data,
                capture_output=True,
                env=self.environment,
                preexec_fn=self.set_limits,
                timeout=60 * self.cpu_seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return -signal.SIGKILL, b"", ""
        return run.returncode, run.stdout, run.stderr.decode(errors="replace")

    def find_stack(self, command: list[str], data: bytes) -> list[str]:
        """Runs the command again, under gdb."""
        if not shutil.which("gdb"):
            return []
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(data)
            start = f"run {shlex.join(command[1:])} < {file.name} > {os.devnull}"
            # The outermost frames say who started a runaway recursion.
            steps = [f"-ex={step}" for step in (start, "bt 80", "bt -25")]
            gdb = ["gdb", "-batch", "-nx", *steps]
            _, output, _ = self.spawn([*gdb, f"{self.folder}/{command[0]}"], b"")
        return FRAME.findall(output.decode(errors="replace"))

    def run(self, command: list[str], data: bytes) -> Outcome:
        status, output, log = self.spawn(
            [f"{self.folder}/{command[0]}", *command[1:]], data
        )
        if status == 0 or (status == 1 and log):
            return Outcome(status, output, None)
        stack = self.find_stack(command, data)
        return Outcome(
            status, output, Fault(command, name_fault(status, log), stack, log)
        )
