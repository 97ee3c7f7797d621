"""Decides what one `interrupt()` call wants, from the clues and from trials."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from sayso_bot.rules.readings import Line, Reading, Wants
from sayso_bot.setup.reader import suggesting, terms, words
from sayso_bot.setup.reader.clues import Clues, wants_text
from sayso_bot.setup.reader.evaluation import Evaluation
from sayso_bot.setup.reader.objections import objection, reasons_meaning_yes
from sayso_bot.setup.reader.suggesting import OTHER_TEXT, Suggestion
from sayso_bot.setup.reader.trials import Trial, try_answer
from sayso_bot.setup.reader.uses import Notes, Site, Use


class _Format(NamedTuple):
    dialect: str
    marker: str  # a key of its payload
    yes: Any  # what its dialect sends for Approve


_FORMATS = (
    _Format("agent_inbox", "action_request", [{"type": "accept", "args": None}]),
    _Format("tool_batch", "action_requests", {"decisions": [{"type": "approve"}]}),
)


def judge(site: Site, notes: Notes, state_types: Mapping[str, Any]) -> Reading:
    uses = [use for use in notes.uses if site.number in use.term.sites | use.reach.sites]
    if site.has_schema:
        return Reading("unknown", site.line, standard=True)
    judgement = _Judgement(site, uses, notes, Clues.gather(site, uses, state_types))
    return replace(
        judgement.reading(),
        words=[word for found in judgement.clues.words.values() for word in found],
        payload_texts=judgement.clues.payload_texts,
        fails_on=[each.dialect for each in _FORMATS if judgement.attempt(each.yes).failure],
    )


class _Judgement:
    def __init__(self, site: Site, uses: list[Use], notes: Notes, clues: Clues) -> None:
        self.site, self.uses, self.clues = site, uses, clues
        self._all_uses = notes.uses
        self._trials: dict[str, Trial] = {}
        self.true, self.false = self.attempt(True), self.attempt(False)

    def attempt(self, answer: Any) -> Trial:
        if repr(answer) not in self._trials:
            self._trials[repr(answer)] = try_answer(self.site.number, self._all_uses, answer)
        return self._trials[repr(answer)]

    def reading(self) -> Reading:
        if self._is_ignored():
            return self._found("nothing", self.site.line, Suggestion({"stop_on_reject": True}, ()))
        if self._fits_its_format():
            return Reading("answers", self.site.line, standard=True)
        clues = self.clues
        approval = suggesting.approval(clues, self.attempt)
        misread = self._misreads_booleans(approval)
        if not misread and self._takes_booleans(approval):
            line = clues.lines.get((), self.site.line)
            return self._found("booleans", line, Suggestion({}, (), True, False))
        if approval and not self._is_text_with_a_way_out(approval):
            return self._found("answers", None, self._with_reply(approval), misread=misread)
        if menu := suggesting.choice(clues, self.attempt):
            return self._found("answers", None, menu, misread=misread or not clues.flags)
        if (misread or not self._steers_by_truth()) and (found := self._text()):
            return self._found("text", found[0].line, found[1], misread=True)
        if misread:
            first_look = next(iter(clues.lines.values()), self.site.line)
            line = self.true.failure.line if self.true.failure else first_look
            return self._found("not booleans", line, None, misread=True)
        return self._found("unknown", self.site.line, None)

    def _found(
        self, wants: Wants, line: Line | None, found: Suggestion | None, *, misread: bool = False
    ) -> Reading:
        if line is None and found:
            failure = self.true.failure
            line = self.clues.lines.get(found.path, failure.line if failure else self.site.line)
        return Reading(
            wants,
            line,
            settings=found.settings if found else {},
            misreads_booleans=misread,
            objection=partial(objection, wants, found, self.clues, self.attempt),
            reasons_meaning_yes=partial(reasons_meaning_yes, found, self.clues, self.attempt),
        )

    def _is_ignored(self) -> bool:
        idle = "computed", "named", "declared"
        return not self.true.failure and all(use.role in idle for use in self.uses)

    def _fits_its_format(self) -> bool:
        keys = {key for term in terms.within([self.site.payload]) for key in terms.entries(term)}
        if not keys and not self.clues.payload_texts:  # the payload was built somewhere else
            keys = self._markers_of_its_answer()
        return any(each.marker in keys and not self.attempt(each.yes).failure for each in _FORMATS)

    def _markers_of_its_answer(self) -> set[str]:
        """Tell a format by what the node takes out: `decisions`, or the `type` of a list's item."""
        if ("decisions",) in self.clues.keys:
            return {"action_requests"}
        for term in terms.within(use.term for use in self.uses):
            if term.op in ("item", "get") and term.args[1].value == "type":
                owner = term.args[0]
                is_looped_over = owner.op == "each" and () in self.clues.paths(owner.args[0])
                if is_looped_over or (0,) in self.clues.paths(owner):
                    return {"action_request"}
        return set()

    def _misreads_booleans(self, approval: Suggestion | None) -> bool:
        """Say whether the source shows that True or False would fail, or be taken the wrong way.

        Where it leaves a doubt, the answer is no, so that a graph which works is not held.
        """
        true, false, clues = self.true, self.false, self.clues
        if true.failure:
            return True
        if self._is_only_a_switch():
            return False
        if (true.refuses and true.is_sure) or (() in clues.numbers - clues.exact_flags):
            return True
        if not true.is_sure:
            return False
        if true.conduct == false.conduct:
            if self._is_kept_as_flag(approval):
                return False
            looked_for = [w for ws in clues.words.values() for w in ws if w not in words.ASIDES]
            # The difference is lost by `is not None`, say, or by `str()`, which makes both true.
            is_lost = bool(clues.keys) or () not in clues.flags or () in clues.text_flags
            return bool(looked_for) or (is_lost and not clues.handed_on(true.reached, ()))
        if approval is None or () in clues.exact_flags:
            return False
        yes = self.attempt(approval.yes).conduct
        no = self.attempt(OTHER_TEXT if approval.no is None else approval.no).conduct
        return yes != true.conduct and (true.conduct == no or false.conduct == yes)

    def _takes_booleans(self, approval: Suggestion | None) -> bool:
        true, clues = self.true, self.clues
        if not true.is_sure or self.false.failure:
            return False
        if true.conduct == self.false.conduct:
            return self._is_kept_as_flag(approval)
        if self._is_named_as_refusal():
            return False
        if () in clues.exact_flags:
            return True
        if approval:
            return self.attempt(approval.yes).conduct == true.conduct or bool(approval.path)
        looked_for = [word for word in clues.words.get((), []) if word not in words.ASIDES]
        if looked_for:
            return False
        # What is used only when it is true may be feedback, and then an empty answer is the yes.
        doubts = bool(wants_text(clues, true.reached, ())), self._is_used_only_when_true()
        return not all(doubts) if self._is_named_as_flag() else not any(doubts)

    def _is_only_a_switch(self) -> bool:
        """Say whether a boolean is tested for truth and put to no other use.

        True may then lead to an error or to another question on purpose, as it does in
        `while interrupt("Another round?")`.
        """
        true, false, clues = self.true, self.false, self.clues
        is_checked_further = true.refuses and (clues.words or clues.keys or clues.numbers)
        return (
            () in clues.flags
            and true.is_sure
            and false.is_accepted
            and true.conduct != false.conduct
            and not clues.handed_on(self.uses, ())
            and not is_checked_further
            and (true.refuses or () in clues.numbers)
        )

    def _is_kept_as_flag(self, approval: Suggestion | None) -> bool:
        """Say whether a boolean is handed on as it is, to a place that is meant for one.

        A name or a type can show that, and so can a word for yes that arrives there as True.
        """
        leaving = self.clues.handed_on(self.true.reached, ())
        if () in self.clues.exact_flags or self._is_named_as_flag():
            return bool(leaving)
        if approval is None or approval.path:
            return False
        word = Evaluation(self.site.number, approval.yes)
        return any(not word.fails(use.term) and word.value(use.term) is True for use in leaving)

    def _is_named_as_refusal(self) -> bool:
        """Say whether the answer has a name such as `rejected`, so that True may well be the no."""
        own = (use for use in self.uses if () in self.clues.paths(use.term))
        names = (use.label for use in own if use.role == "named")
        return any(suggesting.flag_for_yes(name, self.clues.question) is False for name in names)

    def _is_used_only_when_true(self) -> bool:
        when_true, when_false = (
            self.clues.handed_on(t.reached, ()) for t in (self.true, self.false)
        )
        return not set(when_true) <= set(when_false)

    def _steers_by_truth(self) -> bool:
        """Say whether True and False lead different ways, and True's way has no use for the answer.

        Such a node may well take booleans, even if a name such as `user_input` suggests text.
        """
        question = self.clues.question
        names = (use.label for use in self.uses if use.role in ("named", "stored"))
        is_named_as_feedback = any(words.template_for(name) == "$reason" for name in names)
        return (
            self.true.conduct != self.false.conduct
            and not self._is_used_only_when_true()
            and not words.is_open_question(question)
            and not (is_named_as_feedback and words.invites_feedback(question))
        )

    def _is_named_as_flag(self) -> bool:
        """Say whether the answer is kept as a `bool`, or under a name such as `approved`."""
        own = [use for use in self.uses if () in self.clues.paths(use.term)]
        declared = {self.clues.type_of(use) for use in own} - {None}
        named = (use.label for use in own if use.role in ("named", "stored"))
        return declared == {"bool"} or (not declared and any(map(words.flag_value, named)))

    def _is_text_with_a_way_out(self, approval: Suggestion) -> bool:
        """Say whether the node wants text, and looks for a word only to let the person refuse.

        In `if name == "cancel": ... else: greet(name)`, "approve" would be taken for the name.
        """
        clues, path = self.clues, approval.path
        found = clues.words.get(path, [])
        if not found or words.best(found, words.YES) or approval.no is None:
            return False
        return bool(wants_text(clues, self.attempt(approval.yes).reached, path))

    def _with_reply(self, approval: Suggestion) -> Suggestion:
        """Offer Reply too, where the node takes any other text for feedback."""
        if not isinstance(approval.yes, str):
            return approval
        other = self.attempt(OTHER_TEXT)
        known = (self.attempt(a) for a in (approval.yes, approval.no) if a is not None)
        if not other.is_accepted or any(other.conduct == trial.conduct for trial in known):
            return approval
        echoed_anyway = self.clues.handed_on(self.attempt(approval.yes).reached, ())
        if set(self.clues.handed_on(other.reached, ())) <= set(echoed_anyway):
            return approval
        return replace(approval, settings={**approval.settings, "reply": True})

    def _text(self) -> tuple[Use, Suggestion] | None:
        clues, path = self.clues, suggesting.only_part(self.clues)
        if path is None:
            return None
        looked_for = [w for w in clues.words.get(path, []) if words.tidy(w) not in words.NO]
        shown_by = wants_text(clues, self.uses, path)
        leaving = clues.handed_on(self.uses, path)
        if not shown_by and leaving and not words.is_closed_question(clues.question):
            # The node fails on a boolean, and hands on what it takes out without testing it.
            is_content = not path or not words.names_a_verdict(path[-1]) or path[-1] == "answer"
            shown_by = self.true.failure if is_content and not looked_for else None
        found = shown_by and suggesting.text(clues, self.attempt, path)
        return (shown_by, found) if shown_by and found else None
