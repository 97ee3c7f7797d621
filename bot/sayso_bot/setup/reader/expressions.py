"""Turns the expressions of one function into terms."""

import ast
from abc import ABC, abstractmethod
from dataclasses import replace

from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.source import Function, Tree, attribute
from sayso_bot.setup.reader.terms import Term
from sayso_bot.setup.reader.uses import Notes, Role, Use

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp


class Expressions(ABC):
    """The part of a walker that reads expressions. Calls and assignments are left to others."""

    def __init__(self, function: Function, notes: Notes, reach: Term) -> None:
        self.function, self.notes = function, notes
        self.variables: dict[str, Term] = {}
        self.reach = reach  # the condition under which the code gets to where the walk is

    @abstractmethod
    def call(self, node: ast.Call) -> Term: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Term) -> None: ...

    def note(self, role: Role, term: Term, node: ast.AST, label: str = "") -> None:
        self.notes.add(Use(role, term, self.reach, self.function.line_of(node), label))

    def condition(self, node: ast.expr) -> Term:
        term = self.term(node)
        if term.sites:
            self.note("tested", term, node)
        return term

    def term(self, node: ast.expr | None) -> Term:
        term = terms.constant(None) if node is None else self._term(node)
        if node and term.sites and not isinstance(node, ast.Name):
            self.note("computed", term, node)
        for held in (term, *terms.entries(term).values()):
            if held.op == "object" and not self.function.is_framework:
                self.notes.mentioned[id(held.value)] = held.value
        return term

    def local_function(self, tree: Tree) -> Term:
        inner = replace(self.function, tree=tree, bound=(), defaults={})
        closure = {**self.function.closure, **self.variables}
        return Term("function", value=replace(inner, closure=closure))

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value):
                return terms.constant(value)
            case ast.Name(name):
                return self.variables.get(name) or self.function.look_up(name)
            case ast.Await(value) | ast.Starred(value):
                return self.term(value)
            case ast.NamedExpr(target, value):
                self.assign(target, term := self.term(value))
                return term
            case ast.Call():
                return self.call(node)
            case ast.Lambda():
                return self.local_function(node)
            case ast.Attribute(owner, name):
                return self.attribute(self.term(owner), name)
            case ast.Subscript(owner, ast.Slice(lower, upper, None)):
                return terms.make("slice", self.term(owner), self.term(lower), self.term(upper))
            case ast.Subscript(owner, key):
                return self.item(self.term(owner), self.term(key))
            case ast.UnaryOp(ast.Not(), operand):
                return terms.negated(self.term(operand))
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.IfExp(test, body, orelse):
                holds = self.condition(test)
                then, otherwise = self._if(holds, body), self._if(terms.negated(holds), orelse)
                return terms.choose(holds, then, otherwise)
            case ast.Compare(left, operators, rights):
                sides = [self.term(side) for side in (left, *rights)]
                steps = [
                    terms.make("compare", *sides[n : n + 2], value=type(operator).__name__)
                    for n, operator in enumerate(operators)
                ]
                return steps[0] if len(steps) == 1 else terms.make("and", *steps)
            case ast.BinOp(left, operator, right):
                sides = [self.term(left), self.term(right)]
                return terms.make("arithmetic", *sides, value=type(operator).__name__)
            case ast.JoinedStr(parts):
                values = (p.value if isinstance(p, ast.FormattedValue) else p for p in parts)
                return terms.make("format", *map(self.term, values))
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                starred = any(isinstance(item, ast.Starred) for item in items)
                return terms.make("opaque" if starred else "list", *map(self.term, items))
            case ast.Dict():
                return self._dict(node)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return self._comprehension(node)
        inner = (child for child in ast.walk(node) if isinstance(child, ast.Name | ast.Call))
        return terms.opaque(*map(self.term, inner))

    def attribute(self, owner: Term, name: str) -> Term:
        if owner.op == "object":
            return attribute(owner.value, name)
        if owner.op in ("state", "model", "dict"):
            return self.item(owner, terms.constant(name))
        if name == "value" and owner.op in ("constant", "member"):  # of an enum's member
            return owner
        return terms.make("attribute", owner, value=name)

    def item(self, owner: Term, key: Term, default: Term | None = None) -> Term:
        """Make the term for `owner[key]`, or with a default for `owner.get(key, default)`."""
        if key.op == "constant" and isinstance(key.value, str | int):
            if key.value in (known := terms.entries(owner)):
                return known[key.value]
            if owner.op == "list" and key.value in range(len(owner.args)):
                return owner.args[int(key.value)]
        if owner.op == "state":
            return terms.opaque(key)
        return terms.make("get", owner, key, default) if default else terms.make("item", owner, key)

    def _if(self, condition: Term, node: ast.expr) -> Term:
        before, self.reach = self.reach, terms.both(self.reach, condition)
        term = self.term(node)
        self.reach = before
        return term

    def _short_circuit(self, node: ast.BoolOp) -> Term:
        is_and, before, operands = isinstance(node.op, ast.And), self.reach, []
        for value in node.values:
            operands.append(term := self.term(value))
            self.reach = terms.both(self.reach, term if is_and else terms.negated(term))
        self.reach = before
        return terms.make("and" if is_and else "or", *operands)

    def _dict(self, node: ast.Dict) -> Term:
        entries: dict[object, Term] = {}
        for key_node, value_node in zip(node.keys, node.values, strict=True):
            key, value = self.term(key_node) if key_node else None, self.term(value_node)
            if key is not None and key.op == "constant":
                entries[key.value] = value
            elif key is None and value.op in ("dict", "state"):
                entries |= terms.entries(value)
            else:  # keys that cannot be known, as in `**answer`
                entries[...] = terms.opaque(*filter(None, [entries.get(...), key, value]))
        return terms.mapping(entries)

    def _comprehension(self, node: Comprehension) -> Term:
        """Write a comprehension over fixed items out, as in `any(w in text for w in WORDS)`."""
        outer, first = dict(self.variables), node.generators[0]
        source = self.term(first.iter)
        items = self.items_of(source) if len(node.generators) == 1 and not first.ifs else None
        results = []
        for item in items or [terms.make("each", source)]:
            self.assign(first.target, item)
            for further in node.generators[1:]:
                self.assign(further.target, terms.make("each", self.term(further.iter)))
            tests = [self.condition(test) for each in node.generators for test in each.ifs]
            results += [*tests, self.term(node.elt)]
        self.variables = outer
        return terms.make("list", *results) if items else terms.opaque(source, *results)

    @staticmethod
    def items_of(term: Term) -> list[Term] | None:
        """Return the items of a fixed collection.

        A set is sorted, so that each reading is the same.
        """
        if term.op == "constant" and isinstance(term.value, set | frozenset):
            return [terms.constant(item) for item in sorted(term.value, key=repr)]
        if term.op == "constant" and isinstance(term.value, list | tuple | dict):
            return [terms.constant(item) for item in term.value]
        if term.op == "dict":
            return [terms.constant(key) for key in term.value]
        return list(term.args) if term.op == "list" else None
