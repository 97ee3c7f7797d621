from tests.cli import running

sayso = running.sayso
