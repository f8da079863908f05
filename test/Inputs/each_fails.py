"""Runs a command on each `// -----` part of a file, and prints what it says.

Each run must exit with status 1 and write nothing. Parts keep their line numbers.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

path, *command = sys.argv[1:]
skipped_lines = 0
for part in Path(path).read_text().split("// -----"):
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(
            [*command, "-", "-o", f"{folder}/out"],
            input="\n" * skipped_lines + part,
            text=True,
            stderr=subprocess.PIPE,
            check=False,
        )
        assert result.returncode == 1, (skipped_lines, result.returncode, result.stderr)
        assert not any(Path(folder).iterdir())
    print(result.stderr)
    skipped_lines += part.count("\n")
