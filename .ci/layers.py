"""Checks that each top-level module of src/ uses only those listed before it in docs/architecture.md.

Modules that keep to one order cannot form a cycle. Unit tests are held to it too.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"


def layers() -> list[str]:
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    section = page.split("## Layers")[1].split("\n## ")[0]
    return re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)


def used_modules(path: Path) -> Iterator[str]:
    """The first name of each path that starts at the crate's root, by `crate::` or by enough `super::`."""
    code = re.sub(r"^\s*//.*", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    depth = len(path.relative_to(SOURCE).parts) - (path.name == "mod.rs")
    # Inside an inline module, `super` is the file itself.
    outer, *inline = re.split(r"^mod \w+ \{", code, maxsplit=1, flags=re.MULTILINE)
    code = re.sub(rf"(?<![\w:])(super::){{{depth}}}", "crate::", outer) + "".join(inline)
    yield from re.findall(r"\bcrate::(\w+)", code)
    for group in re.findall(r"\bcrate::\{(.*?)\};", code, re.DOTALL):
        yield from re.findall(r"(?:^|,)\s*(\w+)", re.sub(r"\{[^{}]*\}", "", group))


def violations(order: list[str]) -> Iterator[str]:
    for path in sorted(SOURCE.rglob("*.rs")):
        name = path.relative_to(ROOT).as_posix()
        module = Path(path.relative_to(SOURCE).parts[0]).stem
        if module in ("lib", "main"):
            continue
        if module not in order:
            yield f"{name}: `{module}` is not among the layers in docs/architecture.md"
            continue
        for used in sorted(set(used_modules(path)) - set(order[: order.index(module) + 1])):
            yield f"{name}: `{module}` uses `{used}`, which is not a layer before it"


if __name__ == "__main__":
    sys.exit("\n".join(violations(layers())) or 0)
