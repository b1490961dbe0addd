import errno
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from rocsweep import RocsweepError, _engines, _node, _spark_task, evaluate

PACKAGE = Path(__file__).parents[1]
START = "import numpy as np, pandas as pd, rocsweep\n"
LONG_STUDY = """
df = pd.DataFrame({"label": np.arange(200_000) % 2, "score": np.random.rand(200_000)})
close = rocsweep._frames._Sink.take
def take(sink):
    print(flush=True)
    return close(sink)
rocsweep._frames._Sink.take = take
rocsweep.evaluate(df, ci="bootstrap", replicates=1_000_000, html="report.html")
"""


def test_ctrl_c_leaves_nothing(tmp_path):
    env = os.environ | {"PYTHONPATH": str(PACKAGE), "TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-c", START + LONG_STUDY]
    with subprocess.Popen(command, env=env, cwd=tmp_path, start_new_session=True, **pipes) as child:
        child.stdout.readline()
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
    with pytest.raises(ProcessLookupError):
        os.killpg(child.pid, 0)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("problem", ["Cannot find", "too old"])
def test_says_how_to_get_node(df, tmp_path, monkeypatch, problem):
    node = tmp_path / "node"
    if problem == "too old":
        node.write_text('#!/bin/sh\n[ "$1" = --version ] && echo v18.19.0\n')
        node.chmod(0o755)
    monkeypatch.setenv("ROCSWEEP_NODE", str(node))
    with pytest.raises(RocsweepError, match=f"{problem}.*nodejs.org") as caught:
        evaluate(df)
    assert caught.value.code == "NODE_MISSING"


def test_refuses_an_engine_of_another_version(df, monkeypatch):
    monkeypatch.setattr(_engines, "__version__", "0.0.0")
    with pytest.raises(RocsweepError, match="its engine is"):
        evaluate(df)


def test_refuses_to_draw_a_report_from_a_later_node(df):
    report = evaluate(df, label="is_fraud", score="a")
    tag, version, *rest = report._findings
    report._findings = bytes([tag, version + 1, *rest])
    with pytest.raises(RocsweepError, match="made with a later Node"):
        report.to_html()


def test_runs_where_pipes_may_not_grow(monkeypatch):
    resize = fcntl.fcntl

    def refuse(pipe, command, _):
        # Past a user's quota, Linux also makes new pipes this small.
        resize(pipe, command, 4096)
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(fcntl, "fcntl", refuse)
    _engines._stop_all()
    rows = {"label": [0, 0, 1, 1] * 50_000, "score": [0.1, 0.4, 0.35, 0.8] * 50_000}
    assert evaluate(pd.DataFrame(rows))["models"][0]["rocAuc"] == 0.75


class FailingPipe:
    closed = False

    def __init__(self, code):
        self.code = code

    def write(self, *_):
        raise OSError(self.code, os.strerror(self.code))

    flush = close = write


@pytest.mark.parametrize(
    ("code", "message"),
    [(errno.EPIPE, "out of cheese"), (errno.EINVAL, "out of cheese"), (errno.EIO, "Errno 5")],
)
def test_a_closed_pipe_does_not_hide_why_node_stopped(tmp_path, code, message):
    script = tmp_path / "stops.cjs"
    script.write_text("console.error('out of cheese'); process.exit(1)")
    with (
        pytest.raises((RocsweepError, OSError), match=message),
        _node.started(script) as node,
        node.input,
    ):
        node.input = FailingPipe(code)
        node.send({})
        _spark_task.send_rows(node, pa.table({"a": [1]}).to_batches())
        list(node.packets())


def pip(*args):
    offline = ["--no-build-isolation", "--no-deps", "--no-index"]
    command = [sys.executable, "-m", "pip", *args, *offline]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_installs_from_a_checkout_and_from_a_wheel(tmp_path):
    source = tmp_path / "checkout" / "python"
    shutil.copytree(
        PACKAGE, source, ignore=shutil.ignore_patterns("_engine", "build", "*.egg-info")
    )
    assert (
        "needs the whole checkout" in pip("install", source, "--target", tmp_path / "none").stdout
    )
    # In place of the checkout's own scripts, which would need npm's registry.
    scripts = source.with_name("scripts")
    scripts.mkdir()
    (scripts / "build.js").touch()
    engine = str(PACKAGE / "rocsweep" / "_engine")
    copy = f"require('fs').cpSync({engine!r}, 'python/rocsweep/_engine', {{ recursive: true }})"
    (scripts / "ready.js").write_text(copy)
    assert pip("install", source, "--target", tmp_path / "direct").returncode == 0
    assert pip("wheel", source, "--wheel-dir", tmp_path).returncode == 0
    assert pip("install", *tmp_path.glob("*.whl"), "--target", tmp_path / "built").returncode == 0
    study = "rocsweep.evaluate(pd.DataFrame({'label': [0, 1], 'score': [0.2, 0.9]})).to_html()"
    for name in "direct", "built":
        assert (tmp_path / name / "rocsweep" / "py.typed").exists()
        subprocess.run([sys.executable, "-c", START + study], cwd=tmp_path / name, check=True)
