"""A Spark Connect client, against a server on this machine.

PySpark 3.5 ships no server, so CONNECT_SERVER_HOME may name the folder of a PySpark 4.
"""

import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pyspark
import pytest

HOME = Path(os.environ.get("CONNECT_SERVER_HOME") or Path(pyspark.__file__).parent)
SERVER = "org.apache.spark.sql.connect.service.SparkConnectServer"
# It needs a process of its own, since a remote session changes what pyspark's functions return.
CLIENT = """
import pathlib, sys, pandas as pd, pytest, rocsweep
from pyspark.sql import SparkSession

spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
local = pd.DataFrame({"label": [0, 0, 1, 1], "score": [0.1, 0.4, 0.35, 0.8]})
local["ts"] = pd.Timestamp("2026-03-01 20:00Z")
table = spark.createDataFrame(local)
report = rocsweep.evaluate(table, by="ts:day", train=local)
assert report["rows"] == 4
assert report.table("groups")[["group", "rocAuc"]].values.tolist() == [["2026-03-02", 0.75]]
with pytest.raises(rocsweep.RocsweepError, match="^A task failed: out of cheese$"):
    rocsweep._spark.EXECUTOR = pathlib.Path(sys.argv[2])
    rocsweep.evaluate(table)
"""


@pytest.fixture
def server(tmp_path):
    pytest.importorskip("grpc")
    if not any(HOME.glob("jars/spark-connect_*.jar")):
        pytest.skip("This PySpark has no server. Set CONNECT_SERVER_HOME.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"connect.grpc.binding.address": "127.0.0.1", "connect.grpc.binding.port": port}
    command = [HOME / "bin/spark-submit", "--master", "local[2]", "--class", SERVER]
    for name, value in (settings | {"ui.enabled": "false"}).items():
        command += ["--conf", f"spark.{name}={value}"]
    env = {"SPARK_HOME": str(HOME), "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    with subprocess.Popen(command, env=os.environ | env, cwd=tmp_path) as child:
        try:
            for _ in range(240):
                assert child.poll() is None
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.5)
            yield f"sc://127.0.0.1:{port}"
        finally:
            child.terminate()


def test_a_study_and_a_failure(server, tmp_path):
    faulty = tmp_path / "faulty.cjs"
    faulty.write_text("console.error('out of cheese'); process.exit(1)")
    command = [sys.executable, "-c", CLIENT, server, faulty]
    subprocess.run(command, cwd=Path(__file__).parents[1], check=True, timeout=300)
