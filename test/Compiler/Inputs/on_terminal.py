"""Runs a command on a terminal, and prints what it shows with escapes spelled out."""

import os
import pty
import subprocess
import sys

screen, terminal = pty.openpty()
subprocess.run(sys.argv[1:], stdout=terminal, stderr=terminal, check=True)
os.write(terminal, b"$")
shown = b""
while not shown.endswith(b"$"):
    shown += os.read(screen, 4096)
print(shown.decode().replace("\033", "ESC").replace("\r", "\n"))
