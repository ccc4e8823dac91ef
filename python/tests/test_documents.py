"""The code in the README and in the manual runs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import geons
import numpy as np
import pytest
from samples import CAMERA, depth_of

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.usefixtures("inputs")


def blocks_of(page):
    """The language and the code of each block."""
    return re.findall(r"^ *```(\w*)\n(.*?)^ *```$", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_shell(code):
    """A line that builds or installs takes minutes, so it must stand in a script that CI runs."""
    scripts = [path.read_text("utf-8") for path in (ROOT / ".ci").iterdir() if path.is_file()]
    run_elsewhere = {line.strip().removeprefix("step ") for script in scripts for line in script.splitlines()}
    lines = [re.sub(r"\s+#.*", "", line).strip() for line in code.splitlines()]
    slow = [line for line in lines if line.startswith(("cargo ", "pip "))]
    assert [line for line in slow if line not in run_elsewhere] == []
    script = "\n".join(line for line in lines if line not in slow)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-euxo", "pipefail", "-c", script], env={**os.environ, "PATH": path}, check=True)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_every_block_runs(page):
    blocks, names = blocks_of(page), {}
    assert blocks and {language for language, _ in blocks} <= {"sh", "python"}
    for language, code in blocks:
        if language == "sh":
            run_shell(code)
        else:
            exec(code, names)


def test_the_tracking_loop():
    [code], shown = [code for language, code in blocks_of("docs/tracking.md") if language == "python"], []
    names = dict(zip(["fx", "fy", "cx", "cy"], CAMERA), geons=geons, show=lambda *fields: shown.append(fields))
    exec(code, {**names, "camera_frames": lambda: [(1000 * depth_of()).round().astype(np.uint16), depth_of()]})
    assert [(id, category, pose.shape) for id, category, pose in shown] == [
        (0, "ball", (4, 4)),
        (1, "ball", (4, 4)),
    ] * 2
