"""Keeps engines running between calls. A call has one to itself, so threads need not take turns.

src/hosts/python/lifetime.ts ends an engine that is idle, or whose Python has gone.
"""

from __future__ import annotations

import atexit
import contextlib
import os
from collections.abc import Iterator
from typing import Any

from ._errors import RocsweepError
from ._node import ENGINE, Node, Packet, start
from ._version import __version__

_MAIN = ENGINE / "main.cjs"
# An engine keeps the environment that it was started with.
_SETTINGS = ("ROCSWEEP_NODE", "NODE_OPTIONS", "TMPDIR", "TEMP", "TMP")

# Each engine of this process, with its settings. Single operations on these are atomic.
_running: dict[Node, list[str | None]] = {}
_idle: list[Node] = []


def _stop(node: Node) -> None:
    _running.pop(node, None)
    node.stop()


def _is_listening(node: Node) -> bool:
    """Pings an idle engine, which may have ended. One that answers waits for the next call."""
    node.send({"version": __version__})
    try:
        return next(node.packets(), ({}, b""))[0].get("answer") == "listening"
    except RocsweepError:
        return False


@contextlib.contextmanager
def engine() -> Iterator[Node]:
    """Lends an engine. The block must read all its `answers`. If it raises, the engine stops."""
    settings = [os.environ.get(name) for name in _SETTINGS]
    node = None
    try:
        with contextlib.suppress(IndexError):
            while _running[node := _idle.pop()] != settings or not _is_listening(node):
                _stop(node)
        if node not in _running:
            node = start(_MAIN)
            _running[node] = settings
        yield node
    except BaseException:
        if node in _running:
            _stop(node)
        raise
    _idle.append(node)


def ask(node: Node, request: dict[str, Any], *body: bytes | memoryview) -> None:
    node.send({"version": __version__} | request, *body)


def answers(node: Node) -> Iterator[Packet]:
    """The packets of one request. Raises the engine's errors."""
    for header, body in node.packets():
        if header.get("answer") == "done":
            return
        if header.get("answer") == "error":
            del header["answer"]
            raise RocsweepError(**header)
        yield header, body
    raise RocsweepError("Node ended without an answer. Run again.", "WORKER_FAILED")


@atexit.register
def _stop_all() -> None:
    _idle.clear()
    for node in list(_running):
        _stop(node)


def _leave_to_parent() -> None:
    for node in _running:
        node.disown()
    _running.clear()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
