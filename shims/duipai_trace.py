"""Rewrites a script so that it counts its blocks and watches its comparisons.

usage: duipai_trace.py SCRIPT    prints the script's blocks

See src/toolchain/trace.rs for that table, and for the file that a run leaves.
"""

from __future__ import annotations

import array
import ast
import atexit
import builtins
import os
import sys
import types

TRACE = ".duipai-trace"
HITS = "_duipai_hits"
OPERAND = "_duipai_operand"
BRANCH = "_duipai_branch"
MAX_VALUE = (1 << 63) - 1
REAL_STEPS = 1 << 32
ORDERINGS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

# All by site. Each operand of a comparison is a site, and is compared with the one before it.
hits: list[int] = []
latest: dict[int, float | None] = {}
equal: dict[int, int] = {}
closest: dict[int, tuple[float, float]] = {}


def operand(site: int, value: object) -> object:
    right: float | None = None
    if type(value) is int or type(value) is float:
        # Arithmetic on anything larger is slow, or overflows a float.
        right = value if -MAX_VALUE * MAX_VALUE < value < MAX_VALUE * MAX_VALUE else None
    elif type(value) is str and len(value) == 1:
        right = ord(value)
    latest[site] = right
    left = latest.get(site - 1)
    if left is None or right is None:
        return value
    hits[site] += 1
    if left == right:
        equal[site] = equal.get(site, 0) + 1
    elif site not in closest or abs(left - right) < abs(closest[site][0] - closest[site][1]):
        closest[site] = left, right
    return value


def branch(site: int, value: object) -> object:
    hits[site] += 1
    return value


def new_site() -> int:
    hits.append(0)
    return len(hits) - 1


def must_come_first(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or (isinstance(statement, ast.ImportFrom) and statement.module == "__future__")


class Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        # Each is a site, its function, and its lines.
        self.blocks: list[list[int]] = []
        self.function = 0

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if all(isinstance(op, ORDERINGS) for op in node.ops):
            # A gap, so that the first operand is compared with nothing.
            new_site()
            node.left, *node.comparators = (self.watched(OPERAND, side) for side in [node.left, *node.comparators])
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        node.body, node.orelse = self.watched(BRANCH, node.body), self.watched(BRANCH, node.orelse)
        return node

    def watched(self, hook: str, value: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name(hook, ast.Load()), [ast.Constant(new_site()), value], [])
        return ast.copy_location(call, value)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        outer = self.function
        if isinstance(node, FUNCTIONS):
            self.function = node.lineno
        super().generic_visit(node)
        for field in ("body", "orelse", "finalbody"):
            statements = getattr(node, field, None)
            if isinstance(statements, list):
                setattr(node, field, self.counted(statements))
        if isinstance(node, ast.If) and not node.orelse:
            node.orelse = ast.parse(f"{HITS}[{new_site()}] += 1").body
        self.function = outer
        return node

    def counted(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """With a counter at the start, and after each statement that holds others."""
        result: list[ast.stmt] = []
        block = None
        for statement in statements:
            if block is None and not must_come_first(statement):
                block = [new_site(), self.function]
                self.blocks.append(block)
                result.extend(ast.parse(f"{HITS}[{block[0]}] += 1").body)
            result.append(statement)
            if block is not None:
                block.append(statement.lineno)
            if hasattr(statement, "body") or hasattr(statement, "cases"):
                block = None
        return result


def rewrite(path: str) -> tuple[types.CodeType, list[list[int]]]:
    rewriter = Rewriter()
    with open(path, "rb") as source:
        tree = rewriter.visit(ast.parse(source.read(), path))
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True), rewriter.blocks


def load(path: str) -> types.CodeType:
    setattr(builtins, HITS, hits)
    setattr(builtins, OPERAND, operand)
    setattr(builtins, BRANCH, branch)
    return rewrite(path)[0]


def start() -> None:
    """Called once a case, just before the script."""
    atexit.register(save, os.path.abspath(TRACE))


def as_words(left: float, right: float) -> tuple[int, int]:
    """The two sides, or failing that their difference, in 64 bits."""
    if type(left) is int and type(right) is int and max(abs(left), abs(right)) <= MAX_VALUE:
        return left, right
    difference = left - right if type(left - right) is int else (left - right) * REAL_STEPS
    return int(max(-MAX_VALUE, min(MAX_VALUE, difference))), 0


def save(path: str) -> None:
    numbers = array.array("q")
    for site, count in enumerate(hits):
        if count:
            # Each branch has a block of its own, so it does not matter which block led there.
            entered_from = int(site not in latest)
            numbers.extend((site, count, equal.get(site, 0), *as_words(*closest.get(site, (0, 0))), entered_from))
    with open(path, "wb") as file:
        file.write(numbers.tobytes())


if __name__ == "__main__":
    for row in rewrite(sys.argv[1])[1]:
        print(*row)
