"""Runs each public function of a file as a program, on each of some chips.

With --host, the cases are instead the `extern "C"` functions of a C++ file.

Prints "NAME:" and then "silent" or the report, in which a place becomes
`<tag>` if its line ends in `// <tag>`. The chips must agree on all that.

A report must end the run with status 1, repeat exactly, and not go away under
another seed. A silent case must stay so under other seeds, and without checks.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

TIMEOUT = 20
SEEDS = (1, 2)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--link", required=True, help="flags for the simulator's library")
parser.add_argument("--host", nargs=2, metavar=("SOURCE", "OBJECT"))
parser.add_argument("source", type=Path)
parser.add_argument("scratch")
parser.add_argument("chips", nargs="+")
options = parser.parse_args()

text = options.source.read_text()
if options.host:
    names = re.findall(
        r'extern "C" void (\w+)\(\) {', Path(options.host[0]).read_text()
    )
else:
    names = re.findall(r"^func\.func @(\w+)\(\)", text, re.MULTILINE)
tags = {
    number: found[1]
    for number, line in enumerate(text.splitlines(), 1)
    if (found := re.search(r"\S +// (<[\w-]+>)$", line))
}


def build(chip, *flags):
    program = f"{options.scratch}.{chip}{''.join(flags)}"
    target = [f"--target={chip}", "--device=sim", *flags, "-o", f"{program}.o"]
    subprocess.run(["kl-compile", options.source, *target], check=True)
    inputs = [Path(__file__).with_name("call_by_name.c"), f"{program}.o"]
    libraries = [*options.link.split(), "-ldl", "-lm"]
    if options.host:
        inputs.append(options.host[1])
        # After a sanitizer's runtime, which must replace its guards of statics.
        libraries += ["-lstdc++", "-pthread"]
    subprocess.run(["cc", *inputs, *libraries, "-rdynamic", "-o", program], check=True)
    return program


def run(program, name, seed=0):
    try:
        result = subprocess.run(
            [program, name],
            env={**os.environ, "KL_SIM_SEED": str(seed)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "timeout", ""
    place = re.escape(options.source.name) + r":(\d+):\d+"
    return result.returncode, re.sub(
        rf"[^\s(]*{place}", lambda at: tags.get(int(at[1]), at[0]), result.stdout
    )


def summarize(status, output):
    """What does not depend on which thread comes first."""
    return status, re.findall(r"error: (.*)", output.replace("may have", "has"))


def blur(outcome):
    """How far apart two buffers lie is up to the allocator."""
    return re.sub(r"\d{3,}(?= bytes (past|before))", "many", repr(outcome))


def compare(what, actual, expected):
    if blur(actual) != blur(expected):
        problems.append(f"{what} gives {actual}\n  and not {expected}")


problems, outcomes = [], {}
for chip in options.chips:
    checked, unchecked = build(chip), build(chip, "--no-check")
    for name in names:
        outcome = run(checked, name)
        compare(f"{name} on {chip}", outcome, outcomes.setdefault(name, outcome))
        if outcome[0] not in (0, 1):
            problems.append(f"{name} on {chip} ends with {outcome}")
            continue
        if outcome[0] == 0:
            compare(f"{name} on {chip}, unchecked,", run(unchecked, name), outcome)
        else:
            compare(f"{name} on {chip}, again,", run(checked, name), (1, outcome[1]))
        for seed in SEEDS:
            seeded = summarize(*run(checked, name, seed))
            compare(f"{name} on {chip}, seed {seed},", seeded, summarize(*outcome))

for name, (status, output) in outcomes.items():
    print(
        f"{name}:",
        "silent" if (status, output) == (0, "") else output.rstrip(),
        sep="\n",
    )
sys.exit("\n".join(problems) or None)
