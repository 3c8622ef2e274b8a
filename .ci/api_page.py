"""Writes docs/api.md from the names that the host declares; with `--check`, only says whether it is current.

A function or class is described by its docstring. A constant or field is described by the comment beside or
above it, or by its class's docstring if that names it, and an option by its help.
A name with no description is an error.
"""

import ast
import re
import sys
import textwrap
from collections.abc import Iterator

from host_source import MODULES, ROOT, declared, part_of, text_of, tree_of

PAGE = ROOT / "docs" / "api.md"
INTRODUCTION = """\
# API reference

These are all the names that a [plugin](plugins.md) or [your own program](python.md) may import. Any other
name can change without notice. The modules are grouped by [layer](architecture.md#layers).
`python .ci/api_page.py` writes this page from the source."""
SPECIAL = ("__call__", "__getitem__", "__iter__")
LONGEST_VALUE = 90
Definition = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign | ast.Import
undescribed: list[str] = []


def page() -> str:
    layers = {"The package": [""]}
    for title, lines in re.findall(r"# (.*)\n([^#]*)", (ROOT / ".ci" / "layers").read_text("utf-8")):
        layers[title] = re.findall(r"\w+", lines)
    public = {
        title: [
            module for part in parts for module in MODULES if part_of(module) == part and declared(module)
        ]
        for title, parts in layers.items()
    }
    rows = [f"| {title} | {', '.join(map(link, modules))} |" for title, modules in public.items()]
    blocks = [INTRODUCTION, "\n".join(["| Layer | Modules |", "| --- | --- |", *rows])]
    shown_in: dict[tuple[str, str], str] = {}
    for title, modules in public.items():
        blocks += [f"## {title}", *(block for module in modules for block in section(module, shown_in))]
    return "\n\n".join(blocks) + "\n"


def link(module: str) -> str:
    return f"[{module.removeprefix('gaitplug.')}](#{module.replace('.', '')})"


def section(module: str, shown_in: dict[tuple[str, str], str]) -> Iterator[str]:
    """A name that several modules declare is shown once, in the first of them."""
    yield f"### {module}"
    yield required(module, ast.get_docstring(tree_of(module)))
    for name in declared(module):
        home, node = definition(module, name) or sys.exit(f"{module} declares {name}, but has no such name.")
        if (first := shown_in.setdefault((home, name), module)) != module:
            yield f"- **`{name}`**: See {link(first)}."
        elif isinstance(node, ast.ClassDef):
            yield "\n".join([item(home, name, node), *members(home, node)])
        else:
            yield item(home, name, node)


def definition(module: str, name: str) -> tuple[str, Definition] | None:
    """The module and the statement that a name comes from, if it is the host's own."""
    for node in (*tree_of(module).body, *ast.walk(tree_of(module))):
        if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            return definition(node.module, name) if node.module in MODULES else None
        if name in names_of(node):
            return module, node
    return None


def names_of(node: ast.AST) -> list[str]:
    """What a statement defines. In `__init__`, `self.x = ...` defines `x`."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        return [ast.unparse(one).removeprefix("self.") for one in getattr(target, "elts", [target])]
    return []


def members(module: str, owner: ast.ClassDef) -> Iterator[str]:
    """Those that a base class has are shown only with a description of their own."""
    stored = [
        node for node in getattr(constructor(owner), "body", ()) if ast.unparse(node).startswith("self.")
    ]
    inherited = inherited_names(module, owner)
    for node in (*stored, *owner.body):
        for name in names_of(node):
            if (name.startswith(("_", "test_")) and name not in SPECIAL) or "ClassVar" in label(name, node):
                continue
            if f"`{name}`" in (ast.get_docstring(owner) or "") and not about(module, node):
                yield f"  - `{label(name, node)}`"
            elif name not in inherited or about(module, node):
                yield textwrap.indent(item(module, name, node, owner.name), "  ")


def constructor(owner: ast.ClassDef) -> ast.stmt | None:
    return next((node for node in owner.body if names_of(node) == ["__init__"]), None)


def inherited_names(module: str, owner: ast.ClassDef) -> set[str]:
    names = set()
    for home, base in filter(None, (definition(module, ast.unparse(base)) for base in owner.bases)):
        names |= inherited_names(home, base) | {name for node in base.body for name in names_of(node)}
    return names


def item(module: str, name: str, node: Definition, owner: str = "") -> str:
    text = required(".".join(filter(None, (module, owner, name))), about(module, node))
    title = f"`{label(name, node)}`" if owner else f"**`{label(name, node)}`**"
    return f"- {title}: " + textwrap.indent(text, "  ").lstrip()


def label(name: str, node: Definition) -> str:
    if isinstance(node, ast.FunctionDef):
        returns = ast.unparse(node.returns) if node.returns else "None"
        marks = set(map(ast.unparse, node.decorator_list))
        if any(mark.endswith("property") for mark in marks):
            return f"{name}: {returns}"
        kind = "".join(f"{mark} " for mark in marks & {"classmethod", "staticmethod"})
        return f"{kind}{name}({parameters(node)}) -> {returns}"
    if isinstance(node, ast.ClassDef):
        if init := constructor(node):
            return f"class {name}({parameters(init)})"
        return f"class {name}({', '.join(map(ast.unparse, node.bases))})".removesuffix("()")
    kind = f": {ast.unparse(node.annotation)}" if isinstance(node, ast.AnnAssign) else ""
    value = ast.unparse(node.value) if getattr(node, "value", None) and len(names_of(node)) == 1 else ""
    if fact := re.fullmatch(r"Fact(?:\[(.*)\])?\((.*)\)", value):
        return f"{name}: {fact[1] or type(ast.literal_eval(fact[2])).__name__} = {fact[2]}"
    is_computed = ast.unparse(node).startswith("self.") or value.startswith(("field(", "Option(", "lambda"))
    return name + kind + (f" = {value}" if 0 < len(value) <= LONGEST_VALUE and not is_computed else "")


def parameters(function: ast.FunctionDef) -> str:
    return re.sub(r"^(self|cls)(, |$)", "", ast.unparse(function.args))


def about(module: str, node: Definition) -> str | None:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return ast.get_docstring(node)
    if isinstance(value := getattr(node, "value", None), ast.Call) and ast.unparse(value.func) == "Option":
        return ast.literal_eval(value.args[2])
    lines = text_of(module).splitlines()
    beside = lines[node.end_lineno - 1].encode()[node.end_col_offset :].decode()
    above = re.search(r"(?:^ *#.*\n)*\Z", "".join(f"{line}\n" for line in lines[: node.lineno - 1]), re.M)[0]
    comments = (re.findall(r"# (?!noqa|type:)([^#\n]*)", text) for text in (beside, above))
    text = " ".join(next(filter(None, comments), ())).strip()
    return text[:1].upper() + text[1:].removesuffix(".") + "." if text else None


def required(name: str, text: str | None) -> str:
    if not text:
        undescribed.append(name)
    return text or ""


if __name__ == "__main__":
    written = page()
    if undescribed:
        sys.exit("These declared names have no description:\n" + "\n".join(undescribed))
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(written, encoding="utf-8")
    elif not PAGE.exists() or PAGE.read_text(encoding="utf-8") != written:
        sys.exit("docs/api.md is out of date. Run: python .ci/api_page.py")
