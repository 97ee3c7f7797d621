"""A Postgres of our own, for when DATABASE_URL is unset."""

from .cluster import Cluster
from .errors import PostgresUnavailable
from .kept import kept_cluster, kept_cluster_exists
from .throwaway import throwaway_cluster

__all__ = [
    "Cluster",
    "PostgresUnavailable",
    "kept_cluster",
    "kept_cluster_exists",
    "throwaway_cluster",
]
