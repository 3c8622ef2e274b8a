"""The host's modules as text, for the checks that must not run them."""

import ast
import functools
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in sorted(ROOT.glob("gaitplug/**/*.py"))
}


def part_of(module: str) -> str:
    """The top-level part that holds a module; empty for `gaitplug` itself."""
    return "".join(module.split(".")[1:2])


@functools.cache
def text_of(module: str) -> str:
    return MODULES[module].read_text(encoding="utf-8")


@functools.cache
def tree_of(module: str) -> ast.Module:
    return ast.parse(text_of(module))


@functools.cache
def declared(module: str) -> tuple[str, ...]:
    """The names in a module's `__all__`. A module without one is private."""
    for node in tree_of(module).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            return tuple(ast.literal_eval(node.value))
    return ()
