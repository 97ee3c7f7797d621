import pytest

from tests.engines.server.servers import dev_server


@pytest.fixture(scope="package")
def python_server(tmp_path_factory):
    with dev_server("python", tmp_path_factory.mktemp("python")) as server:
        yield server


@pytest.fixture(scope="package")
def typescript_server(tmp_path_factory):
    with dev_server("typescript", tmp_path_factory.mktemp("typescript")) as server:
        yield server
