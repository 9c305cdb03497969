"""Async calls that are made together go as one batch, as in LangGraph's async stores."""

import asyncio
from collections.abc import Awaitable, Callable

from langgraph.store.base import Op, Result

_MOST = 500  # ops in a batch: the SQL stores make one statement of it

Waiting = list[tuple[Op, "asyncio.Future[Result]"]]


class Gathering:
    def __init__(self, run: Callable[[list[Op]], Awaitable[list[Result]]]) -> None:
        self._run = run
        self._waiting: dict[asyncio.AbstractEventLoop, Waiting] = {}
        self._tasks: set[asyncio.Task[None]] = set()  # a loop holds its tasks only weakly

    async def call(self, op: Op) -> Result:
        loop = asyncio.get_running_loop()
        if loop not in self._waiting:
            self._waiting[loop] = []
            self._tasks.add(task := loop.create_task(self._drain(loop)))
            task.add_done_callback(self._tasks.discard)
        self._waiting[loop].append((op, future := loop.create_future()))
        return await future

    async def _drain(self, loop: asyncio.AbstractEventLoop) -> None:
        """Run the waiting calls.

        This task starts only after all the ready calls have joined them.
        """
        waiting = self._waiting.pop(loop)
        for start in range(0, len(waiting), _MOST):
            await self._settle(waiting[start : start + _MOST])

    async def _settle(self, waiting: Waiting) -> None:
        waiting = [(op, future) for op, future in waiting if not future.done()]
        try:
            results = await self._run([op for op, _ in waiting])
        except Exception as error:
            if len(waiting) > 1:  # one by one, so that a bad call fails no other
                for each in waiting:
                    await self._settle([each])
            elif waiting and not waiting[0][1].done():
                waiting[0][1].set_exception(error)
            return
        for (_, future), result in zip(waiting, results, strict=True):
            if not future.done():
                future.set_result(result)
