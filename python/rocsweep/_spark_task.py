"""What runs in Spark's Python workers: it passes rows, or blocks of them, to Node and back.

Each task carries this module and the engine's script, so executors need only Node.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyspark import TaskContext

from ._errors import RocsweepError
from ._node import Node, ignoring_closed_pipe, started

# src/hosts/spark/blocks.ts describes a block.
BLOCKS = "id int, partition int, body binary"
NO_RANGE = -1
# The id of a digest of all else that a task wrote.
DIGEST = -2

Batches = Iterable[pa.RecordBatch]


def send_rows(node: Node, batches: Batches) -> None:
    with ignoring_closed_pipe(), contextlib.ExitStack() as stack:
        writer = None
        for batch in batches:
            writer = writer or stack.enter_context(pa.ipc.new_stream(node.input, batch.schema))
            writer.write_batch(batch)


def send_blocks(node: Node, batches: Batches) -> None:
    for batch in batches:
        bodies = batch["body"].cast(pa.large_binary())
        _, offsets, data = bodies.buffers()
        start, *ends = pa.Array.from_buffers(
            pa.int64(), len(bodies) + 1, [None, offsets], offset=bodies.offset
        ).to_pylist()
        header = {f"{name}s": batch[name].to_pylist() for name in ("id", "span", "output")}
        header["ends"] = [end - start for end in ends]
        node.send(header, memoryview(data or b"")[start : ends[-1]])


@dataclass(frozen=True)
class Task:
    script: str
    # The instructions from the driver's engine to the task's engine.
    order: bytes
    send: Callable[[Node, Batches], None]
    # For a task that Spark will compute more than once: whether to write a digest, and the digest
    # that each partition gave the first time.
    writes_digest: bool = False
    digests: dict[int, bytes] | None = None

    def __call__(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        filled = (batch for batch in batches if batch.num_rows)
        first = next(filled, None)
        if first is None:
            return
        context = TaskContext.get()
        partition = context.partitionId() if context else 0
        digest = hashlib.sha256()
        with tempfile.TemporaryDirectory() as folder:
            script = Path(folder, "executor.cjs")
            script.write_text(self.script, encoding="utf-8")
            with started(script) as node:
                node.send({"partition": partition}, self.order)
                self.send(node, itertools.chain([first], filled))
                node.close_input()
                for header, body in node.packets():
                    if self.writes_digest or self.digests is not None:
                        digest.update(body)
                    yield _blocks(header["ids"], header["ends"], body, partition)
        if self.writes_digest:
            yield _blocks([DIGEST], [digest.digest_size], digest.digest(), partition)
        if self.digests is not None and self.digests.get(partition) != digest.digest():
            raise RocsweepError(
                "This cluster refuses persist(), so the DataFrame is read for each pass, and its "
                "rows or their order changed. Write it to a table, and evaluate that."
            )


def _blocks(ids: list[int], ends: list[int], body: bytes, partition: int) -> pa.RecordBatch:
    offsets = pa.array([0, *ends], pa.int32()).buffers()[1]
    columns = [
        pa.array(ids, pa.int32()),
        pa.array([partition] * len(ids), pa.int32()),
        pa.Array.from_buffers(pa.binary(), len(ids), [None, offsets, pa.py_buffer(body)]),
    ]
    return pa.record_batch(columns, names=["id", "partition", "body"])
