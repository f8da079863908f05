"""Compares our fat binaries with what ptxas and fatbinary make of the same PTX."""

import struct
import subprocess
import sys
from pathlib import Path

source, *chips = sys.argv[1:]


def run(*command):
    subprocess.run(command, check=True)


def ours(targets, embed):
    target = f"--target={','.join(targets)}"
    run("kl-compile", source, target, f"--embed={embed}", "-o", "ours.o")
    run("llvm-objcopy", "-O", "binary", "--only-section=.nv_fatbin", "ours.o", "ours")
    return Path("ours").read_bytes()


def theirs(targets, kind):
    images = [
        f"--image3=kind={kind},sm={chip[3:]},file={chip}.{kind}" for chip in targets
    ]
    run("fatbinary", "-64", "--create=theirs", "--compress=false", *images)
    return Path("theirs").read_bytes()


def ptx_headers(image):
    """fatbinary strips comments from PTX, so only the two sizes may differ."""
    header_size, payload_size = struct.unpack_from("<IQ", image, 20)
    assert struct.unpack_from("<Q", image, 8) == (header_size + payload_size,)
    assert len(image) == 16 + header_size + payload_size
    assert payload_size % 8 == 0
    assert image.endswith(b"\0")
    return image[:8] + image[16:24] + image[32 : 16 + header_size]


for chip in chips:
    run("kl-compile", source, f"--target={chip}", "--emit=ptx", "-o", f"{chip}.ptx")
    run("ptxas", "-arch", chip, f"{chip}.ptx", "-o", f"{chip}.elf")
    assert ours([chip], "binary") == theirs([chip], "elf"), chip
    assert ptx_headers(ours([chip], "ptx")) == ptx_headers(theirs([chip], "ptx")), chip
assert ours(chips[:3], "binary") == theirs(chips[:3], "elf")
