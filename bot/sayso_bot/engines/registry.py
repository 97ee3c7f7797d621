"""Finding the engine of a graph."""

from collections.abc import Awaitable, Callable, Mapping

from sayso_bot.config import GraphConfig
from sayso_bot.engines.base import Engine

EngineSource = Callable[[str, GraphConfig], Awaitable[Engine]]


class Engines:
    """Holds one source of engines for each place where a graph can run."""

    def __init__(self, sources: Mapping[str, EngineSource]) -> None:
        self._sources = sources

    async def get(self, name: str, config: GraphConfig) -> Engine:
        """Return the engine of this section. Raises `SetupError` if its graph cannot be loaded."""
        return await self._sources[config.place](name, config)
