"""Takes the examples out of the manual's pages, for the tests in this folder.

A fenced block is named PAGE/SECTION.LANGUAGE, as in `tools/kl-run.sh`. Shown output
is `.txt`, and a section's second block in one language has `-2` before the dot.

A block is covered if a test's RUN line names it, or an EXEMPT line names it and then
gives a reason. Any other MLIR is a fragment, as is each form in dialect.md's tables.

    manual.py extract BUILD    writes each block here, with BUILD for the build folder
    manual.py wrap WRAPPER     writes each fragment as a whole program, here
    manual.py check            fails for a block that nothing covers
"""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parents[1]
BUILD_FOLDER = re.compile(r"(\$PWD/)?build(?=/bin|/lib| --prefix)")
HEADING_OR_BLOCK = re.compile(
    r"^#+ (?P<heading>[^\n]*)"
    r"|^ *(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n(?P<text>.*?)^ *(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)


class Example(NamedTuple):
    name: str
    text: str


def read_blocks() -> Iterator[Example]:
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        folder = page.relative_to(ROOT).with_suffix("").as_posix().replace("docs/", "")
        section = "top"
        counts: Counter[tuple[str, str]] = Counter()
        for match in HEADING_OR_BLOCK.finditer(page.read_text()):
            if match["heading"]:
                section = "-".join(re.findall(r"[a-z0-9]+", match["heading"].lower()))
                continue
            language = match["language"].strip() or "txt"
            if folder.startswith("reference/") and language == "txt":
                continue  # Generated grammars and lists of options.
            counts[section, language] += 1
            count = counts[section, language]
            stem = section if count == 1 else f"{section}-{count}"
            yield Example(f"{folder}/{stem}.{language}", match["text"])


def read_table_forms() -> Iterator[Example]:
    lines = (ROOT / "docs/dialect.md").read_text().splitlines()
    for number, line in enumerate(lines, start=1):
        spans = line.split("`")[1::2] if line.startswith("|") else []
        for place, span in enumerate(spans):
            if "kl." in span and " " in span:
                is_attribute = re.match(r"kl\.\w+ =", span)
                text = f"attributes {{{span}}}" if is_attribute else span
                yield Example(f"dialect/line-{number}-{place}.mlir", text)


def find_mentions(keyword: str) -> set[str]:
    tests = "".join(test.read_text() for test in TESTS.glob("*.test"))
    lines = re.findall(rf"^{keyword}: (.*)", tests, re.MULTILINE)
    return set(re.findall(r"[\w/-]+/[\w-]+\.\w+", "\n".join(lines)))


def read_uncovered_blocks() -> list[Example]:
    covered = find_mentions("RUN") | find_mentions("EXEMPT")
    return [block for block in read_blocks() if block.name not in covered]


def wrap(fragment: str, wrapper: str) -> str:
    """Puts the fragment at the first `// HERE IF pattern` that it matches."""
    # Its results must not clash with the values that the wrapper supplies.
    for results in re.findall(r"^ *(%[%\w, ]+) =", fragment, re.MULTILINE):
        for name in results.split(", "):
            fragment = re.sub(rf"{name}\b", f"{name}_own", fragment)
    buffer = re.search(r"memref<([^<>]|<[^<>]*>)*>", fragment)
    wrapper = wrapper.replace("BUFFER", buffer[0] if buffer else "memref<?xf32>")
    holes = re.finditer(r"// HERE IF (.*)", wrapper)
    hole = next(hole for hole in holes if re.search(hole[1], fragment))
    return wrapper[: hole.start()] + fragment + wrapper[hole.end() :]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def check() -> None:
    problems = [
        f"{name} is named by no RUN or EXEMPT line in {TESTS}:\n{text}"
        for name, text in read_uncovered_blocks()
        if not name.endswith(".mlir")
    ]
    gone = find_mentions("EXEMPT") - {block.name for block in read_blocks()}
    problems += [f"{name} is exempt, but no page has it" for name in sorted(gone)]
    if problems:
        sys.exit("\n".join(problems))


def main(command: str, path: str = "") -> None:
    if command == "extract":
        for name, text in read_blocks():
            write(Path(name), BUILD_FOLDER.sub(path, text))
    elif command == "wrap":
        for name, text in [*read_uncovered_blocks(), *read_table_forms()]:
            if name.endswith(".mlir"):
                write(Path(name), wrap(text, Path(path).read_text()))
    elif command == "check":
        check()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
