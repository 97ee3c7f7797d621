"""A run names its case and its graph, where tracers such as LangSmith's read them."""

from langchain_core.callbacks import BaseCallbackHandler

from tests.engines import sample
from tests.engines.app.driver import application  # noqa: F401
from tests.graphs.driving import Case

TAGS = {"sayso", "sayso:graph:g", "sayso:case:chat", "own"}


class Tracer(BaseCallbackHandler):
    def __init__(self):
        self.runs = []

    def on_chain_start(self, serialized, inputs, *, parent_run_id, tags, metadata, **more):
        if parent_run_id is None:
            self.runs.append((set(tags), metadata.get("sayso_case"), metadata.get("sayso_graph")))


def test_in_sayso(serve):
    tracer = Tracer()
    graph = sample.builder.compile().with_config(callbacks=[tracer], tags=["own"])
    Case(serve(graph, **sample.SETTINGS), "g", {"amounts": [5]}, id="chat").press("Approve")
    assert tracer.runs == [(TAGS, "chat", "g")] * 2


def test_in_an_application(application):  # noqa: F811
    tracer = Tracer()
    app = application(config={"callbacks": [tracer], "tags": ["own"]})
    app.press(app.turn("chat", {"amounts": [5]}), "Approve")
    assert tracer.runs == [(TAGS, "chat", "g")]
