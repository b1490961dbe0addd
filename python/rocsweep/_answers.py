"""Reads what src/hosts/python/main.ts says."""

from __future__ import annotations

from collections.abc import Iterator

from ._errors import RocsweepError
from ._node import ENGINE, Node, Packet

MAIN = ENGINE / "main.cjs"


def answers(node: Node) -> Iterator[Packet]:
    """Raises the engine's errors. The caller stops at the packet that it was waiting for."""
    for header, body in node.packets():
        if header.get("answer") == "error":
            del header["answer"]
            raise RocsweepError(**header)
        yield header, body
    raise RocsweepError("Node ended without an answer. Run again.", "WORKER_FAILED")
