"""Walks the statements of a function, keeping track of the condition under which each runs."""

import ast
import contextlib
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from sayso_bot.setup.reader import terms
from sayso_bot.setup.reader.calls import Calls
from sayso_bot.setup.reader.source import Function, attribute
from sayso_bot.setup.reader.terms import ALWAYS, NEVER, Term
from sayso_bot.setup.reader.uses import Notes, Role

_DEEPEST = 6  # helpers that call helpers
Exit = tuple[Term, dict[str, Term]]  # the condition under which a branch ends, and its variables


class Walker(Calls):
    """Reads one call of one function. The body of a loop is read once."""

    def __init__(
        self, function: Function, notes: Notes, reach: Term, callers: tuple[ast.AST, ...]
    ) -> None:
        super().__init__(function, notes, reach)
        self._callers = callers
        self._results: list[tuple[Term, Term]] = []
        self._breaks: list[Exit] = []
        self._shared: set[str] = set()  # global and nonlocal names, which other code can read

    @classmethod
    def enter(cls, function: Function, notes: Notes, state: Term) -> None:
        """Walk a node, a router or a tool."""
        cls(function, notes, ALWAYS, ())._run([state], {})

    def follow(
        self, function: Function, args: Sequence[Term], named: Mapping[str, Term]
    ) -> Term | None:
        callers = (*self._callers, self.function.tree)
        too_deep = len(callers) > _DEEPEST or function.tree in callers
        if too_deep or not function.belongs_with(self.notes.package):
            return None
        return Walker(function, self.notes, self.reach, callers)._run(args, named)

    def _run(self, args: Sequence[Term], named: Mapping[str, Term]) -> Term:
        tree = self.function.tree
        self._bind(tree.args, [*self.function.bound, *args], {**self.function.defaults, **named})
        if isinstance(tree, ast.Lambda):
            self._return(self.term(tree.body), tree)
        else:
            self._block(tree.body)
            self._return(terms.constant(None), tree)
        return terms.first_of(self._results) if self._results else terms.opaque()

    def _bind(self, signature: ast.arguments, args: list[Term], named: dict[str, Term]) -> None:
        positional = [*signature.posonlyargs, *signature.args]
        for parameter in [*positional, *signature.kwonlyargs]:
            self.variables[parameter.arg] = named.pop(parameter.arg, terms.opaque())
        self.variables |= {
            parameter.arg: arg for parameter, arg in zip(positional, args, strict=False)
        }
        for rest in filter(None, [signature.vararg, signature.kwarg]):
            self.variables[rest.arg] = terms.opaque(*args[len(positional) :], *named.values())

    def _return(self, value: Term, node: ast.AST) -> None:
        if self.reach is not NEVER:
            self._results.append((self.reach, value))
        if not self._callers:
            self.store(value, node)
        self.reach = NEVER

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self.reach is not NEVER:
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Return(value):
                self._return(self.term(value), node)
            case ast.Assign(targets, value):
                term = self.term(value)
                for target in targets:
                    self.assign(target, term)
            case ast.AnnAssign(target, annotation, value) if value:
                self.assign(target, term := self.term(value))
                self.note("declared", term, node, ast.unparse(annotation))
            case ast.AugAssign(target, _, value):
                self.assign(target, terms.opaque(self.term(target), self.term(value)))
            case ast.If(test, body, orelse):
                holds = self.condition(test)
                self._branch(holds, partial(self._block, body), partial(self._block, orelse))
            case ast.Match(subject, cases):
                self._match(self.term(subject), cases)
            case ast.While() | ast.For() | ast.AsyncFor():
                self._loop(node)
            case ast.Break():
                self._breaks.append((self.reach, dict(self.variables)))
                self.reach = NEVER
            case ast.Continue():
                self._leave("repeated", node)
            case ast.Raise(error):
                self.term(error)
                self._leave("raised", node)
            case ast.Assert(test):
                self._branch(
                    self.condition(test), lambda: None, lambda: self._leave("raised", node)
                )
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.With() | ast.AsyncWith():
                self._with(node)
            case ast.Global(names) | ast.Nonlocal(names):
                self._shared.update(names)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self.variables[name] = self.local_function(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Expr(value):
                self.term(value)

    def assign(self, target: ast.expr, value: Term) -> None:
        match target:
            case ast.Name(name):
                self.variables[name] = value
                if value.sites:
                    self.note("named", value, target, name)
                if name in self._shared:
                    self.note("passed", value, target)
            case ast.Tuple(parts) | ast.List(parts):
                for number, part in enumerate(parts):
                    self.assign(part, item := self.item(value, terms.constant(number)))
                    self.note("computed", item, target)
            case ast.Subscript(ast.Name(name), ast.Constant(key)) | ast.Attribute(
                ast.Name(name), key
            ) if name in self.variables and self.variables[name].op in ("state", "dict"):
                owner = self.variables[name]
                self.variables[name] = terms.mapping({**terms.entries(owner), key: value})
                if owner.op == "state" or self._callers:  # others hold the same object
                    self.note("stored", value, target, str(key))
                if owner.op == "state":
                    self.variables[name] = terms.state({**owner.value, str(key): value})
            case _:
                self.note("passed", value, target)

    def _leave(self, role: Role, node: ast.AST) -> None:
        self.note(role, terms.opaque(), node)
        self.reach = NEVER

    def _branch(self, holds: Term, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        before, variables = self.reach, self.variables
        exits, all_go_on = [], True
        for condition, walk in (holds, then), (terms.negated(holds), otherwise):
            self.reach = entered = terms.both(before, condition)
            self.variables = dict(variables)
            walk()
            exits.append((self.reach, self.variables))
            all_go_on = all_go_on and self.reach is entered
        self._join(exits, [holds, ALWAYS])
        self.reach = before if all_go_on else self.reach

    def _join(self, exits: list[Exit], conditions: list[Term]) -> None:
        """Go on after several branches. A variable has the value of the branch that was taken."""
        live = [
            (c, exit[1]) for c, exit in zip(conditions, exits, strict=True) if exit[0] is not NEVER
        ]
        self.reach = terms.either(reach for reach, _ in exits)
        names = dict.fromkeys(name for _, variables in live for name in variables)
        self.variables = {
            name: _merged([(c, variables[name]) for c, variables in live if name in variables])
            for name in names
        }

    def _loop(self, node: ast.While | ast.For | ast.AsyncFor) -> None:
        outer, self._breaks = self._breaks, []
        skipped: Exit = (self.reach, dict(self.variables))
        if isinstance(node, ast.While):
            holds = self.condition(node.test)
            skipped = terms.both(self.reach, terms.negated(holds)), skipped[1]
            self.reach = terms.both(self.reach, holds)
            self._block(node.body)
            asks = any(isinstance(inner, ast.Call) for inner in ast.walk(node.test))
            again = holds if asks and holds.sites else self.condition(node.test)
            self._branch(again, lambda: self._leave("repeated", node), lambda: None)
        else:
            self.assign(node.target, item := terms.make("each", self.term(node.iter)))
            self.note("computed", item, node)
            self._block(node.body)
        exits = [*self._breaks, (self.reach, self.variables), skipped]
        self._breaks = outer
        self._join(exits, [reach for reach, _ in exits])
        self._block(node.orelse)

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        """Walk the body. Under `contextlib.suppress` it is a `try` whose handler does nothing."""
        suppresses = False
        for item in node.items:
            entered = terms.opaque(self.term(manager := item.context_expr))
            if item.optional_vars:
                self.assign(item.optional_vars, entered)
            if isinstance(manager, ast.Call):
                suppresses |= self._named(manager.func) is contextlib.suppress
        if suppresses:
            self._try(ast.Try(node.body, [ast.ExceptHandler(None, None, [])], [], []))
        else:
            self._block(node.body)

    def _named(self, node: ast.expr) -> object:
        """Return the object that a name such as `suppress` or `contextlib.suppress` stands for."""
        match node:
            case ast.Name() | ast.Attribute(ast.Name()):
                return self.term(node).value
        return None

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        """Walk a `try` statement.

        The handlers are reached if working with the answer fails in the body.
        """
        before, variables = self.reach, dict(self.variables)
        first_use, first_result = len(self.notes.uses), len(self._results)
        self._block([*node.body, *node.orelse])
        inside = self.notes.uses[first_use:]
        risky = [terms.both(use.reach, use.term) for use in inside if use.role == "computed"]
        if node.handlers:
            fails = terms.make("fails", *risky) if risky else terms.opaque()
            passes = terms.negated(fails) if risky else ALWAYS
            self.notes.uses[first_use:] = [
                replace(use, reach=terms.both(passes, use.reach)) for use in inside
            ]
            results = self._results[first_result:]
            self._results[first_result:] = [(terms.both(passes, c), value) for c, value in results]
            exits = [(terms.both(passes, self.reach), self.variables)]
            for handler in node.handlers:
                self.reach, self.variables = terms.both(before, fails), dict(variables)
                self._block(handler.body)
                exits.append((self.reach, self.variables))
            self._join(exits, [passes] * len(exits))
        self._block(node.finalbody)

    def _match(self, subject: Term, cases: Sequence[ast.match_case]) -> None:
        if not cases:
            return
        case, holds = cases[0], self._fits(subject, cases[0].pattern)
        if subject.sites and holds is not ALWAYS:
            self.note("tested", holds, case.pattern)
        if case.guard:
            before, self.reach = self.reach, terms.both(self.reach, holds)
            holds, self.reach = terms.both(holds, self.condition(case.guard)), before
        self._branch(
            holds, partial(self._block, case.body), partial(self._match, subject, cases[1:])
        )

    def _fits(self, subject: Term, pattern: ast.pattern) -> Term:
        """Return the condition under which a pattern matches. Its names are bound on the way."""
        match pattern:
            case ast.MatchValue(value):
                return terms.make("compare", subject, self.term(value), value="Eq")
            case ast.MatchSingleton(value):
                return terms.make("compare", subject, terms.constant(value), value="Is")
            case ast.MatchOr(options):
                return terms.either([self._fits(subject, option) for option in options])
            case ast.MatchAs(inner, name):
                if name:
                    self.variables[name] = subject
                return self._fits(subject, inner) if inner else ALWAYS
            case ast.MatchClass(kind, [] | [_] as inner, []):
                is_kind = terms.make("isinstance", subject, self.term(kind))
                return terms.make("and", is_kind, *(self._fits(subject, each) for each in inner))
            case ast.MatchMapping(keys, patterns):
                return self._has(subject, dict, [self.term(key) for key in keys], patterns)
            case ast.MatchSequence(patterns):
                places = [terms.constant(number) for number in range(len(patterns))]
                return self._has(subject, list, places, patterns)
        return terms.opaque(subject)

    def _has(
        self, subject: Term, kind: type, keys: list[Term], patterns: list[ast.pattern]
    ) -> Term:
        steps = [terms.make("isinstance", subject, terms.of_object(kind))]
        for key, pattern in zip(keys, patterns, strict=True):
            part = self.item(subject, key)
            steps += [terms.negated(terms.make("fails", part)), self._fits(part, pattern)]
        return terms.make("and", *steps)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        """Bind what is loaded already. Nothing is imported, since that would run it."""
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                name, module = alias.name, sys.modules.get("." * node.level + (node.module or ""))
                found = attribute(module, name) if module else terms.opaque()
            else:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                found = (
                    terms.of_object(sys.modules[name]) if name in sys.modules else terms.opaque()
                )
            self.variables[alias.asname or name] = found


def _merged(options: list[tuple[Term, Term]]) -> Term:
    """Merge a variable's values. The state stays the state, with its keys merged one by one."""
    if len({value for _, value in options}) == 1 or any(v.op != "state" for _, v in options):
        return terms.first_of(options)
    keys = dict.fromkeys(key for _, value in options for key in value.value)
    unknown = terms.opaque()
    return terms.state(
        {key: terms.first_of([(c, v.value.get(key, unknown)) for c, v in options]) for key in keys}
    )
