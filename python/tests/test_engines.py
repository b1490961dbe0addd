"""The engine stays between calls, and never outlives Python."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from rocsweep import _engines, evaluate
from rocsweep.metrics import roc_auc_score

START = """
import os, signal, numpy as np, rocsweep
from rocsweep.metrics import roc_auc_score
area = lambda: roc_auc_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
"""


def engine_id():
    assert roc_auc_score([0, 1], [0, 1]) == 1
    return _engines._idle[-1]._child.pid


def status_of(pid):
    """Empty for a process that has ended."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return {}
    status = dict(line.split(":\t", 1) for line in lines if ":\t" in line)
    return {} if status["State"].startswith("Z") else status


def wait_until(is_done, seconds=20):
    end = time.monotonic() + seconds
    while not is_done():
        assert time.monotonic() < end
        time.sleep(0.05)


def run_alone(code):
    """Runs it in a session of its own, and waits for every process of that to end."""
    command = [sys.executable, "-c", START + code]
    folder = Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=folder, start_new_session=True) as child:
        status = child.wait(120)
    ids = [path.name for path in Path("/proc").glob("[0-9]*")]

    def is_left(pid):
        try:
            return os.getsid(int(pid)) == child.pid and status_of(pid)
        except ProcessLookupError:
            return False

    wait_until(lambda: not any(map(is_left, ids)), 5)
    return status


def test_one_engine_serves_until_it_is_killed_or_idle():
    first = engine_id()
    evaluate({"label": [0, 1], "score": [0.2, 0.9]}).to_html()
    assert engine_id() == first
    os.kill(first, signal.SIGKILL)
    second = engine_id()
    assert second != first
    wait_until(lambda: not status_of(second))


def test_it_follows_the_working_folder(tmp_path, monkeypatch):
    engine_id()
    (tmp_path / "rows.csv").write_text("label,score\n0,0.2\n1,0.9\n")
    monkeypatch.chdir(tmp_path)
    assert evaluate("rows.csv")["rows"] == 2


def test_a_large_call_gives_its_memory_back():
    roc_auc_score(np.arange(20_000_000) % 2 == 0, np.random.default_rng(0).random(20_000_000))
    pid = _engines._idle[-1]._child.pid
    wait_until(lambda: int(status_of(pid).get("VmRSS", "0 kB").split()[0]) < 256_000, 5)


def test_threads_get_their_own_answers():
    def area(wrong):
        return roc_auc_score([0] * 100 + [1], [*range(100), 99.5 - wrong])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(area, range(100))) == [(100 - wrong) / 100 for wrong in range(100)]


@pytest.mark.parametrize("ending", ["", "os._exit(0)", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_forks_and_endings(ending):
    code = """
area()
child = os.fork()
right = all(area() == 0.75 for _ in range(200))
if child == 0:
    raise SystemExit(not right)
assert right and os.waitpid(child, 0)[1] == 0 and area() == 0.75
"""
    assert run_alone(code + ending) == (-signal.SIGKILL if "kill" in ending else 0)


LONG_STUDY = """
rows = {"label": np.arange(200_000) % 2, "score": np.random.rand(200_000)}
signal.alarm(1)
try:
    rocsweep.evaluate(rows, ci="bootstrap", replicates=1_000_000)
except KeyboardInterrupt:
    assert area() == 0.75
"""


def test_the_next_call_works_after_ctrl_c():
    assert run_alone("signal.signal(signal.SIGALRM, signal.default_int_handler)" + LONG_STUDY) == 0


def test_a_busy_engine_ends_with_python():
    assert run_alone(LONG_STUDY) == -signal.SIGALRM


def test_a_grid_search_picks_what_roc_auc_picks():
    pytest.importorskip("sklearn")
    code = """
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
data = make_classification(600, flip_y=0.2, random_state=0)
tree, depths = DecisionTreeClassifier(random_state=0), {"max_depth": [1, 2, 4, 8]}
ours, theirs = (
    GridSearchCV(tree, depths, scoring=each, n_jobs=2, error_score="raise").fit(*data)
    for each in (rocsweep.scorer("rocAuc"), "roc_auc")
)
assert ours.best_params_ == theirs.best_params_ and np.isclose(ours.best_score_, theirs.best_score_)
"""
    assert run_alone(code) == 0
