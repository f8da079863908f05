"""Checks the logits on standard input against PyTorch's."""

import argparse
import json
import sys
from pathlib import Path

# Sums run in another order than PyTorch's, and logits are printed to six digits.
TOLERANCE = 2e-4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="export.py's pytorch.json")
    reference = json.loads(parser.parse_args().reference.read_text())
    expected: list[float] = reference["logits"]

    logits = [float(line) for line in sys.stdin]
    if len(logits) != len(expected):
        sys.exit(f"expected {len(expected)} logits, but got {len(logits)}")
    errors = [abs(ours - theirs) for ours, theirs in zip(logits, expected, strict=True)]
    if strays := sum(not error <= TOLERANCE for error in errors):
        sys.exit(f"{strays} logits are more than {TOLERANCE} from PyTorch's")

    print(
        f"{len(logits)} logits match PyTorch's; the worst is off by {max(errors):.1e}"
    )
    print("Best class:", reference["labels"][logits.index(max(logits))])


if __name__ == "__main__":
    main()
