"""What a button or a modal points at: ids only. Posted cards hold this form for good."""

from dataclasses import dataclass

from sayso_bot.rules.case import Case
from sayso_bot.rules.question import Question


@dataclass(frozen=True)
class Target:
    card: int
    version: int  # for Retry and Cancel, the epoch
    seal: str
    case_id: str

    @classmethod
    def of_question(cls, case_id: str, question: Question) -> "Target":
        return cls(question.number, question.version, question.seal, case_id)

    @classmethod
    def of_trouble(cls, case: Case) -> "Target":
        return cls(case.focus, case.epoch, "-", case.id)

    @classmethod
    def parse(cls, text: str) -> "Target":
        card, version, seal, case_id = text.split(" ")
        return cls(int(card), int(version), seal, case_id)

    def __str__(self) -> str:
        return f"{self.card} {self.version} {self.seal} {self.case_id}"
