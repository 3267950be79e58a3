import os
import subprocess

import pytest


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "내 게임"
    subprocess.run([os.environ["RIPOSTE"], "new", folder], check=True, capture_output=True)
    return folder
