"""Sending webhooks. `cases/announcing.py` queues them."""
