"""The client for a graph that runs in the user's own application: `sayso.connect`.

All of the client's work happens on an event loop of its own, in a thread. So the same code serves
sync and async applications, and a node that blocks cannot stop a hold from being renewed. Only
`application.py` crosses back, to call the graph and the application's own functions.
"""
