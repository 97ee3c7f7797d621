"""The sandbox in a browser."""

from .app import page_app

__all__ = ["page_app"]
