"""The lit format that simulates, assembles and links a test for each of its chips."""

import re
import shlex
import subprocess
from pathlib import Path

import execution_test
import lit.formats
import lit.Test

TIMEOUT = 300
SILENT = execution_test.Directives()


def choose_modes(directives, chip):
    """kl-run's flags for each run. To save time, few chips run every way."""
    if directives.unchecked_only:
        return [["--no-check"], ["--no-check", "--no-optimize"]]
    is_nvidia = execution_test.is_nvidia
    first = next(c for c in directives.chips if is_nvidia(c) == is_nvidia(chip))
    return [[], ["--no-check"], ["--no-optimize"]] if chip == first else [[]]


def check_refusal(command, program, op_prefix, env):
    """The simulator must name an op and its line, before the program prints."""
    run = subprocess.run(
        command, env=env, timeout=TIMEOUT, capture_output=True, text=True, check=False
    )
    op = rf"{re.escape(op_prefix)}[\w.]*"
    place = rf"{re.escape(str(program))}:(\d+):\d+"
    error = re.match(rf"{place}: error: the simulator cannot run '({op})'", run.stderr)
    if run.returncode != 1 or run.stdout or not error:
        problem = f"it should refuse '{op_prefix}...' before starting"
    elif error[2] not in program.read_text().splitlines()[int(error[1]) - 1]:
        problem = f"line {error[1]} has no '{error[2]}'"
    else:
        return None
    return f"{problem}\n{run.stdout}{run.stderr[:4000]}"


def find_problem(test, chip, directives):
    env = test.config.environment
    scratch = Path(f"{test.getExecPath()}.{chip.replace(':', '-')}.mlir")
    scratch = scratch.parent / "Output" / scratch.name
    program, expected = execution_test.materialize(
        Path(test.getSourcePath()), chip, scratch, Path(__file__).parent, env
    )
    arguments = [str(program), f"--target={chip}"]
    simulate = ["kl-run", *arguments, "--device=sim"]
    steps = []
    if directives.refused_op is None:
        steps += [(simulate + m, expected) for m in choose_modes(directives, chip)]
    elif problem := check_refusal(simulate, program, directives.refused_op, env):
        return f"$ {shlex.join(simulate)}\n{problem}\n"
    toolkit = "cuda" if execution_test.is_nvidia(chip) else "rocm-device-libs"
    if toolkit in test.config.available_features:
        scratch.parent.mkdir(parents=True, exist_ok=True)
        output = str(scratch.with_suffix(".o"))
        steps.append((["kl-compile", *arguments, "-o", output], SILENT))
        if toolkit == "cuda":
            libraries = [f"-L{env['CUDA_ROOT']}/lib64", "-lcudart", "-lm"]
            steps.append((["cc", output, *libraries, "-o", f"{output}.exe"], SILENT))
    for command, outcome in steps:
        if problem := execution_test.check(command, outcome, TIMEOUT, env):
            return f"$ {shlex.join(command)}\n{problem}\n"
    return None


class ExecutionTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        source = Path(test.getSourcePath())
        if source.suffix not in execution_test.SUFFIXES:
            return super().execute(test, lit_config)
        try:
            directives = execution_test.parse(source.read_text())
            if missing := set(directives.needs) - test.config.available_features:
                return lit.Test.UNSUPPORTED, f"needs {', '.join(sorted(missing))}"
            problems = [
                find_problem(test, chip, directives) for chip in directives.chips
            ]
        except execution_test.BadTest as error:
            return lit.Test.UNRESOLVED, str(error)
        if any(problems):
            return lit.Test.FAIL, "\n".join(filter(None, problems))
        return lit.Test.PASS, ""
