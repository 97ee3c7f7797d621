"""A lesson: written, reviewed and revised, decided by a person, then made into media."""

from sayso.workflows.lesson._graph import graph

__all__ = ["graph"]
