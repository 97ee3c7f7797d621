"""The engine for graphs that run on a LangGraph Agent Server."""
