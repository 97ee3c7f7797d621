"""A scripted model under a provider's import name, so that the real `init_chat_model` finds it.

The model's name is a folder. `replies.json` there holds the reply to each call in turn, the last
for all further calls, and `calls.jsonl` gets each request.
"""

import json
import threading
from pathlib import Path

from langchain_core.language_models import SimpleChatModel


class ChatOllama(SimpleChatModel):
    model: str

    @property
    def _llm_type(self):
        return "scripted"

    def _call(self, messages, stop=None, run_manager=None, **kwargs):
        folder = Path(self.model)
        with (folder / "calls.jsonl").open("a") as log:
            print(json.dumps(messages[-1].text), file=log)
        number = len((folder / "calls.jsonl").read_text().splitlines())
        reply = json.loads((folder / "replies.json").read_text())[:number][-1]
        if reply == "HANG":
            threading.Event().wait()
        if reply == "RAISE":
            raise ConnectionError("the model is overloaded")
        return reply
