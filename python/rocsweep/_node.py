"""Runs one of the engine's scripts in Node, and exchanges packets with it.

src/hosts/python/packets.ts describes a packet. Spark's tasks carry this module with them, so it
needs only the standard library.
"""

from __future__ import annotations

import contextlib
import errno
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ._errors import RocsweepError

ENGINE = Path(__file__).with_name("_engine")

Packet = tuple[dict[str, Any], bytes]

_LENGTHS = "<II"
_PIPE_BYTES = 1 << 20
_OLDEST_NODE = 20
_SECONDS_TO_STOP = 0.5
_HOW_TO_GET_NODE = (
    f"Install Node {_OLDEST_NODE} or later, from nodejs.org or with "
    "`conda install -c conda-forge nodejs`, and put it on the PATH or name it in "
    "ROCSWEEP_NODE. On Spark, the driver and every executor need it."
)


def _find_node() -> str:
    name = os.environ.get("ROCSWEEP_NODE", "node")
    node = shutil.which(name)
    if node is None:
        raise RocsweepError(f"Cannot find {name!r}. {_HOW_TO_GET_NODE}", "NODE_MISSING")
    return node


def _check_version() -> None:
    """Raises if Node is too old. Called only after a failure, since it starts a process."""
    node = _find_node()
    said = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
    major = said.removeprefix("v").partition(".")[0]
    if major.isdigit() and int(major) < _OLDEST_NODE:
        raise RocsweepError(
            f"{node} is {said}, which is too old. {_HOW_TO_GET_NODE}", "NODE_MISSING"
        )


def _stop(child: subprocess.Popen[bytes]) -> None:
    # Terminate before killing, so that it can remove a half-written output.
    child.terminate()
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_SECONDS_TO_STOP)
    finally:
        child.kill()
        child.wait()


def _widen(pipe: IO[bytes]) -> None:
    """Enlarges the pipe for speed. Linux refuses once an ordinary user's pipes hold 64 MB."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


@contextlib.contextmanager
def ignoring_closed_pipe() -> Iterator[None]:
    """A write to a script that has stopped fails with EPIPE, or on Windows with EINVAL."""
    try:
        yield
    except OSError as error:
        if not isinstance(error, BrokenPipeError) and error.errno != errno.EINVAL:
            raise


class Node:
    """A running script. A script that stops early says why when its packets are read."""

    def __init__(self, child: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
        assert child.stdin and child.stdout
        _widen(child.stdin)
        _widen(child.stdout)
        self.input = child.stdin
        self._output = child.stdout
        self._child = child
        self._errors = errors

    def send(self, header: dict[str, Any], *body: bytes | memoryview) -> None:
        """Sends one packet, whose body is the pieces of `body` joined."""
        text = json.dumps(header).encode()
        with ignoring_closed_pipe():
            self.input.write(struct.pack(_LENGTHS, len(text), sum(map(len, body))) + text)
            self.input.writelines(body)
            self.input.flush()

    def close_input(self) -> None:
        with ignoring_closed_pipe():
            self.input.close()

    def packets(self) -> Iterator[Packet]:
        size = struct.calcsize(_LENGTHS)
        while len(start := self._output.read(size)) == size:
            header_length, body_length = struct.unpack(_LENGTHS, start)
            header, body = self._output.read(header_length), self._output.read(body_length)
            if len(header) + len(body) == header_length + body_length:
                yield json.loads(header), body
        status = self._child.wait()
        if status != 0:
            _check_version()
            self._errors.seek(0)
            message = self._errors.read().decode(errors="replace").strip()
            raise RocsweepError(message or f"Node ended with status {status}.", "WORKER_FAILED")

    def stop(self) -> None:
        _stop(self._child)
        self.close_input()
        self._output.close()
        self._errors.close()

    def disown(self) -> None:
        """After a fork: lets go of the parent's pipes, without a write or a lock."""
        nowhere = os.open(os.devnull, os.O_RDWR)
        for pipe in self.input, self._output:
            if not pipe.closed:
                os.dup2(nowhere, pipe.fileno(), inheritable=False)
        os.close(nowhere)
        # Closing them could wait for ever on a lock that one of the parent's threads held.
        _disowned.append(self)


_disowned: list[Node] = []


def start(script: Path) -> Node:
    if not script.exists():
        raise RocsweepError(
            f"{script} is missing. Install rocsweep again, or in a checkout run `npm ci`.",
            "ENGINE_MISSING",
        )
    command, pipe = [_find_node(), str(script)], subprocess.PIPE
    errors = tempfile.TemporaryFile()  # noqa: SIM115
    return Node(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors), errors)


@contextlib.contextmanager
def started(script: Path) -> Iterator[Node]:
    """The script runs until the block ends, however that happens."""
    node = start(script)
    try:
        yield node
    finally:
        node.stop()
