"""Checks that no state of the cache changes what a command writes.

Usage: cache_states.py STATE FOLDER INPUT COMMAND...
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

state, folder, source, *command = sys.argv[1:]
work = Path(folder)
cache = work / "kernellaunch"
shutil.rmtree(work, ignore_errors=True)
work.mkdir(parents=True)
os.environ["XDG_CACHE_HOME"] = folder
text = Path(source).read_text()


def start(*flags, padding="", cwd=work):
    """Padding misses the whole file's entry, and leaves the others to be used."""
    process = subprocess.Popen(
        [*command, *flags, "-", "-o", "-"],
        cwd=cwd,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    process.stdin.write((text + padding).encode())
    process.stdin.close()
    return process


def finish(process):
    output, errors = process.stdout.read(), process.stderr.read()
    assert process.wait() == 0, errors
    return output, errors


expected, _ = finish(start("--no-cache"))
assert expected and not cache.exists()


def check(*flags, **how):
    assert finish(start(*flags, **how)) == (expected, b""), (flags, how)


def check_all_hit():
    output, phases = finish(start("--timing", padding="// new"))
    assert output == expected
    assert b"Look up device code" in phases and b"Generate code" not in phases, phases


def list_entries():
    """Pruning, which comes by chance, leaves a file of its own."""
    return sorted(cache.glob("llvmcache-*"))


def read_entries():
    return {path: path.read_bytes() for path in list_entries()}


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def warm():
    check("-j1")
    check("-j1")
    check("-j3", padding="\n", cwd="/")
    for path in list(read_entries())[::2]:
        path.unlink()
    check("-j2", padding="\n\n")
    check_all_hit()


def damaged():
    check()
    whole = read_entries()
    assert len(whole) > 3
    contents = list(whole.values())
    for damage in (
        lambda n: b"",
        lambda n: contents[n][:5],
        lambda n: contents[n][:-1],
        lambda n: contents[n] + bytes(8),
        lambda n: flip(contents[n], 0),
        lambda n: flip(contents[n], 14),
        lambda n: flip(contents[n], len(contents[n]) // 2),
        lambda n: contents[n - 1],
    ):
        for number, path in enumerate(whole):
            path.write_bytes(damage(number))
        check()
        assert read_entries() == whole, "the entries were not mended"
    for path in whole:
        path.unlink()
        path.mkdir()
    check()
    assert list_entries() == list(whole), "a temporary file was left"


def crowded():
    for process in [start(padding="\n" * (n % 3)) for n in range(8)]:
        assert finish(process) == (expected, b"")
    assert all(path.name.count("-") == 1 for path in list_entries())
    check_all_hit()


{"warm": warm, "damaged": damaged, "crowded": crowded}[state]()
