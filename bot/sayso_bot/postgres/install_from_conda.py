"""The script that `download` runs. Arguments: a package spec, a prefix and a scratch folder."""

import asyncio
import os
import sys
from pathlib import Path


async def install_package(spec: str, prefix: Path, scratch: Path) -> None:
    from rattler import Client, Gateway, VirtualPackage, install, solve
    from rattler.networking.middleware import RetryMiddleware

    client = Client([RetryMiddleware(3)], timeout=120)
    records = await solve(
        ["conda-forge"],
        [spec],
        gateway=Gateway(cache_dir=scratch / "index", client=client),
        virtual_packages=VirtualPackage.detect(),
        channel_relations="disabled",
    )
    await install(
        records,
        target_prefix=prefix,
        cache_dir=scratch / "packages",
        client=client,
        show_progress=False,
        execute_link_scripts=False,
    )


if __name__ == "__main__":
    try:
        asyncio.run(install_package(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except Exception as error:
        sys.exit(" ".join(str(error).split()) or type(error).__name__)
    # The work is done; rattler's native threads must not meet the interpreter's shutdown.
    os._exit(0)
