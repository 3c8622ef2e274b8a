"""Two kinds of contract that import-linter does not have; `.ci/imports` uses them."""

import ast
from collections.abc import Iterator

import numpy as np
from grimp import ImportGraph
from host_source import MODULES, ROOT, declared, part_of
from importlinter import Contract, ContractCheck, fields, output
from scipy.sparse.csgraph import connected_components


class _ListsFaults(Contract):
    def faults(self, graph: ImportGraph) -> Iterator[str]:
        raise NotImplementedError

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        faults = list(dict.fromkeys(self.faults(graph)))
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for fault in check.metadata["faults"]:
            output.print_error(fault, bold=False)
        output.new_line()


class Shape(_ListsFaults):
    """Limits the circles of imports among the host's parts, and the modules that lie in no folder."""

    largest_circle = fields.IntegerField()
    loose_modules = fields.IntegerField()

    def faults(self, graph: ImportGraph) -> Iterator[str]:
        if (loose := len(list(ROOT.glob("gaitplug/*.py")))) > self.loose_modules:
            yield f"{loose} modules lie loose in gaitplug/, and at most {self.loose_modules} may."
        parts = sorted({part_of(module) for module in MODULES})
        links = {(part_of(a), part_of(b)) for a in MODULES for b in _imported(graph, a)}
        matrix = np.array([[(a, b) in links for b in parts] for a in parts])
        count, circle_of = connected_components(matrix, connection="strong")
        for circle in range(count):
            members = [
                part or "gaitplug" for part, its in zip(parts, circle_of, strict=True) if its == circle
            ]
            if len(members) > self.largest_circle:
                yield f"{len(members)} parts import each other in a circle: {', '.join(members)}."


def _imported(graph: ImportGraph, module: str) -> set[str]:
    return graph.find_modules_directly_imported_by(module) & MODULES.keys()


class DeclaredNames(_ListsFaults):
    """Code in these folders takes from the host only the names in a module's `__all__`."""

    folders = fields.ListField(subfield=fields.StringField())

    def faults(self, graph: ImportGraph) -> Iterator[str]:
        for file in sorted(file for folder in self.folders for file in (ROOT / folder).rglob("*.py")):
            for line, path in _uses(ast.parse(file.read_bytes()), {}):
                if name := _undeclared(path):
                    yield f"{file.relative_to(ROOT).as_posix()}:{line}: {name} is in no __all__."


def _uses(scope: ast.AST, outer: dict[str, str]) -> Iterator[tuple[int, str]]:
    """The line and dotted path of each import, and of each attribute of something imported."""
    nodes = list(_within(scope))
    assigned = {node.arg for node in nodes if isinstance(node, ast.arg)}
    assigned |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    imports = [(node.lineno, *found) for node in nodes for found in _imports(node)]
    paths = {name: path for name, path in outer.items() if name not in assigned}
    paths |= {name: bound for _, name, bound, _ in imports}
    yield from ((line, path) for line, _, _, path in imports)
    inner = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _uses(node, paths)
        elif isinstance(node, ast.Attribute) and node not in inner and (path := _path(node, paths)):
            yield node.lineno, path


def _within(scope: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _within(node)


def _imports(node: ast.AST) -> Iterator[tuple[str, str, str]]:
    """The name that each import binds, the path that this name stands for, and the path imported."""
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            path = f"{'.' * node.level}{node.module}.{alias.name}"
            yield alias.asname or alias.name, path, path
    elif isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, alias.name if alias.asname else top, alias.name


def _path(node: ast.expr, paths: dict[str, str]) -> str | None:
    if isinstance(node, ast.Attribute):
        return (start := _path(node.value, paths)) and f"{start}.{node.attr}"
    return paths.get(node.id) if isinstance(node, ast.Name) else None


def _undeclared(path: str) -> str | None:
    module, *names = path.split(".")
    if module != "gaitplug":
        return None
    for name in names:
        if name in declared(module):
            return None
        if (module := f"{module}.{name}") not in MODULES:
            return module
    return None if declared(module) else module
