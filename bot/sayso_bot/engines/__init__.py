"""The places where a graph can run, behind one interface."""
