"""Runs the tutorial and the builders' page as a reader would."""

from __future__ import annotations

import re
import runpy
from pathlib import Path

import kernellaunch
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "examples" / "tutorial.py"
evaluate = runpy.run_path(str(TUTORIAL))["evaluate"]

NUMPY_FUNCTIONS = {
    "exp": np.exp,
    "sqrt": np.sqrt,
    "tanh": np.tanh,
    "sum": lambda x: x.sum(axis=1, keepdims=True),
    "max": lambda x: x.max(axis=1, keepdims=True),
}


def python_blocks(page: str) -> list[str]:
    text = (ROOT / "docs" / page).read_text()
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


def test_the_script_prints_what_the_page_shows(
    capsys: pytest.CaptureFixture[str],
) -> None:
    runpy.run_path(str(TUTORIAL), run_name="__main__")
    assert (
        f"```\n{capsys.readouterr().out}```" in (ROOT / "docs/tutorial.md").read_text()
    )


def test_the_page_quotes_the_script() -> None:
    quoted = "".join(python_blocks("tutorial.md")).splitlines()
    script = {line.strip() for line in TUTORIAL.read_text().splitlines()}
    assert quoted
    assert {line.strip() for line in quoted} <= script


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
@pytest.mark.parametrize("columns", [1, 20, 100])
@pytest.mark.parametrize(
    "expression",
    [
        "tanh(x * 2 + y) - 0.5",
        "exp(x - max(x)) / sum(exp(x - max(x)))",
        "x / sqrt(sum(x * x) + 1e-6) * y",
        "max(0 - x * x - sum(y * max(x)))",
    ],
)
def test_agrees_with_numpy(expression: str, columns: int, target: str) -> None:
    x, y = np.random.default_rng(1).standard_normal((2, 5, columns), dtype=np.float32)
    expected = eval(expression, {"x": x.astype(float), "y": y, **NUMPY_FUNCTIONS})
    actual = evaluate(expression, target, x=x, y=y)
    expected = np.broadcast_to(expected, x.shape)
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("part", ["x ** 2", "z", "log(x)", "sum(x, x)"])
def test_names_what_it_cannot_compile(part: str) -> None:
    with pytest.raises(ValueError, match=re.escape(f"cannot compile `{part}`")):
        evaluate(f"1 + {part}", x=np.ones((1, 1), np.float32))


def test_a_short_input_is_reported() -> None:
    x, y = np.ones((4, 8), np.float32), np.ones((3, 8), np.float32)
    with pytest.raises(kernellaunch.SimulatorError, match="out-of-bounds"):
        evaluate("x + y", x=x, y=y)


def test_the_builders_page_builds_a_launch(tmp_path: Path) -> None:
    (example,) = python_blocks("builders.md")
    (tmp_path / "example.py").write_text(example)
    names = runpy.run_path(str(tmp_path / "example.py"))
    text = str(kernellaunch.Module.parse(names["module"]))
    assert "kl.configure grid(%arg1, 4) block(256) stream(%arg2)" in text
    assert "kl.launch @kernels::@work<<<%0>>>(%arg0) : (memref<?xf32>) -> i32" in text
