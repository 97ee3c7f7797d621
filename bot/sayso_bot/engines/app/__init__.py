"""The engine for graphs that run in the user's application, which calls Sayso for its answers."""
