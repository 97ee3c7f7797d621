from tests.engines.app.driver import app, application  # noqa: F401
