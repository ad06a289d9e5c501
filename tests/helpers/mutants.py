"""Small systematic changes to a function, to see whether an exercise's cases notice them."""

import ast
import copy
import inspect

OPERATORS = {
    ast.BitAnd: [ast.BitOr],
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Gt: [ast.GtE, ast.Lt, ast.NotEq],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.NotEq: [ast.Eq, ast.Gt],
    ast.Eq: [ast.NotEq, ast.GtE],
}
NAMES = {
    "max": ["min", "mean", "sum"],
    "min": ["max", "mean"],
    "sum": ["mean", "max"],
    "mean": ["sum", "max"],
    "std": ["var"],
    "argmax": ["argmin"],
    "maximum": ["minimum"],
    "minimum": ["maximum"],
    "exp": ["exp2", "expm1"],
    "log": ["log2", "log1p"],
    "logaddexp": ["maximum"],
    "zeros_like": ["ones_like"],
    "unique": ["array"],
}


def mutants(function):
    """Yields each changed line, with the function that has it."""
    tree = ast.parse(inspect.getsource(function))
    definition = tree.body[0]
    changes = [
        (index, new)
        for index, node in enumerate(ast.walk(tree))
        if any(node in ast.walk(statement) for statement in definition.body)
        for new in _replacements(node)
    ]
    for index, new in changes:
        mutant = copy.deepcopy(tree)
        old = list(ast.walk(mutant))[index]
        line = _statement_around(mutant, old)
        _Swap(old, new).visit(mutant)
        yield _first_line(new if line is old else line), _compiled(mutant, function)
    for argument in definition.args.args:
        for value in (0, 0.1, 1, 2):
            mutant = copy.deepcopy(tree)
            fixed = f"{argument.arg} = {argument.arg} * 0 + {value}"
            mutant.body[0].body.insert(0, ast.parse(fixed).body[0])
            yield fixed, _compiled(mutant, function)


def _replacements(node):
    def changed(**fields):
        new = copy.deepcopy(node)
        vars(new).update(fields)
        return new

    def with_epsilon(operand):
        for form in ["({}) + 1e-8", "({}) + 1e-12", "np.maximum({}, 1e-8)"]:
            yield ast.parse(form.format(ast.unparse(operand)), mode="eval").body

    match node:
        case ast.BinOp(left, operator, right):
            yield from (changed(op=other()) for other in OPERATORS[type(operator)])
            yield from (left, right)  # a dropped term
            if isinstance(operator, ast.Sub | ast.Div):
                yield changed(left=right, right=left)
            if isinstance(operator, ast.Div):
                yield from (changed(right=guarded) for guarded in with_epsilon(right))
        case ast.Compare(_, [operator]):
            yield from (changed(ops=[other()]) for other in OPERATORS[type(operator)])
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from map(ast.Constant, [value + 1, value - 1])
        case ast.Attribute(value, "T"):
            yield value
        case ast.Attribute(_, "inf"):
            yield from map(ast.Constant, [0, 1e9, 1e30])
        case ast.Attribute(_, name):
            yield from (changed(attr=other) for other in NAMES.get(name, []))
        case ast.Call(function, arguments, keywords):
            for keyword in keywords:
                yield changed(keywords=[other for other in keywords if other is not keyword])
            if len(arguments) == 1:
                yield arguments[0]
            if getattr(function, "attr", "") in ("log", "log1p"):
                yield from (changed(args=[guarded]) for guarded in with_epsilon(arguments[0]))
        case ast.Assign([ast.Subscript()]):
            yield ast.Pass()
        case ast.IfExp(_, body, otherwise):
            yield from (body, otherwise)


class _Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _statement_around(tree, node):
    return [n for n in ast.walk(tree) if isinstance(n, ast.stmt) and node in ast.walk(n)][-1]


def _first_line(statement):
    return ast.unparse(ast.fix_missing_locations(statement)).splitlines()[0]


def _compiled(tree, function):
    namespace = dict(function.__globals__)
    exec(ast.unparse(ast.fix_missing_locations(tree)), namespace)
    return namespace[function.__name__]


def guarded(quantity):
    """What is never near 0 is not changed, beyond rounding, by a guard against 0."""
    return [f"np.maximum({quantity}, 1e-08)", f"{quantity} + 1e-12"]
