"""setuptools' build backend, after building the engine's scripts if they are missing or stale."""

import shutil
import subprocess
from pathlib import Path

from setuptools.build_meta import *  # noqa: F403

_CHECKOUT = Path(__file__).resolve().parents[1]
_ENGINE = Path(__file__).resolve().parent / "rocsweep" / "_engine" / "main.cjs"
_NEEDS = (
    "Building rocsweep's engine needs the whole checkout, Node 20 or later and npm (from "
    "nodejs.org, or `conda install -c conda-forge nodejs`), and npm's registry. "
    "A built wheel has the engine already."
)


def _is_current() -> bool:
    if not _ENGINE.exists():
        return False
    sources = [path for name in ("src", "assembly") for path in (_CHECKOUT / name).rglob("*")]
    sources += _CHECKOUT.glob("package*.json")
    built = _ENGINE.stat().st_mtime
    return all(path.stat().st_mtime <= built for path in sources)


def _build() -> None:
    is_checkout = (_CHECKOUT / "scripts" / "build.js").exists()
    if _ENGINE.exists() and not is_checkout:
        return
    # The first runs `npm ci` if it must, and builds all that is out of date. It may see no need.
    for script in (["scripts/ready.js"], ["scripts/build.js", "python", "drawing"]):
        if _is_current():
            return
        node = shutil.which("node")
        if not (node and is_checkout) or subprocess.run([node, *script], cwd=_CHECKOUT).returncode:
            raise SystemExit(_NEEDS)


# Every hook reads the package's folders, so this comes before any of them.
_build()
