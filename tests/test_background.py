import asyncio
import contextlib

from sayso_bot import background


async def test_a_loop_that_loses_a_cancellation_is_stopped_all_the_same(monkeypatch):
    monkeypatch.setattr(background, "_CANCEL_AGAIN_AFTER", 0.01)
    began, ended = asyncio.Event(), []

    async def loop():
        began.set()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Future()
        try:
            await asyncio.Future()
        finally:
            ended.append(True)

    async with background.running(loop()):
        await began.wait()
    assert ended == [True]
