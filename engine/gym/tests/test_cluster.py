"""A Ray cluster of two nodes on loopback, with token authentication."""

import contextlib
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

pytest.importorskip("ray", reason="Ray is an optional extra")
RAY = [sys.executable, "-m", "ray.scripts.scripts"]
DUEL = ["duel", "aggressive,spam", "defensive", "--episodes", "30", "--csv", "d.csv", "--varied"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Cluster:
    def __init__(self, folder):
        self.folder, self.port, self.nodes = folder, free_port(), []
        self.address = f"127.0.0.2:{self.port}"
        self.env = os.environ | {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RIPOSTE_PYTHON": sys.executable,
            "HOME": str(folder),
        }
        # Without this file, Ray's head asks the clouds' metadata services where it runs.
        (folder / "ray_bootstrap_config.yaml").write_text("{}")
        # A debug build's line tables would pass the size that Ray sends.
        self.program = folder / "riposte"
        subprocess.run(["strip", "-o", self.program, os.environ["RIPOSTE"]], check=True)

    def add_node(self, *flags):
        log = self.folder / f"node-{len(self.nodes)}.log"
        # Ray would put this machine's outer address in place of 127.0.0.1.
        host = f"127.0.0.{2 + len(self.nodes)}"
        common = ["--num-cpus=1", f"--node-ip-address={host}", "--object-store-memory=200000000"]
        with log.open("w") as file:
            node = subprocess.Popen(
                [*RAY, "start", "--block", *common, *flags],
                env=self.env | {"PYTHONUNBUFFERED": "1"},
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
        self.nodes.append(node)
        wait_until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None)
        assert node.poll() is None, log.read_text()

    def start(self, project, *arguments, env=None):
        return subprocess.Popen(
            [self.program, *arguments, "--json"],
            cwd=project,
            env=self.env | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def engines(self):
        """The process and the parent of each `riposte worker` on this cluster."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                words = (process / "cmdline").read_text().split("\0")
                if words[0].startswith(str(self.folder)) and words[1] == "worker":
                    parent = (process / "stat").read_text().rpartition(")")[2].split()[1]
                    found.append((int(process.name), int(parent)))
        return found

    def run_with_kills(self, project, *arguments):
        """Kills one of Ray's workers, and the program under another, while both are at work."""
        wait_until(lambda: not self.engines())
        running = self.start(project, *arguments, "--ray", self.address)
        wait_until(lambda: len(self.engines()) > 1 or running.poll() is not None)
        assert running.poll() is None, running.communicate()
        (engine, _), (_, worker) = self.engines()[:2]
        os.kill(engine, signal.SIGKILL)
        os.kill(worker, signal.SIGKILL)
        return answer_of(running)


def answer_of(running):
    output, errors = running.communicate()
    assert output, errors
    return json.loads(output)


@pytest.fixture(scope="module")
def cluster():
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        cluster = Cluster(Path(folder))
        try:
            head = [f"--port={cluster.port}", f"--temp-dir={folder}", "--include-dashboard=false"]
            cluster.add_node("--head", *head)
            cluster.add_node(f"--address={cluster.address}")
            yield cluster
        finally:
            for node in reversed(cluster.nodes):
                node.terminate()
                node.wait()


def test_duels_are_as_on_one_machine_though_workers_are_killed(cluster, project):
    order = [*DUEL, "--sweep", "weapons.sword.damage=12,18"]
    alone, rows = answer_of(cluster.start(project, *order)), (project / "d.csv").read_text()
    (project / "d.csv").unlink()
    assert cluster.run_with_kills(project, *order) == alone
    assert (project / "d.csv").read_text() == rows


def test_a_playtest_is_as_on_one_machine_though_workers_are_killed(cluster, project):
    rule = "return { near = function() return world.find('Player').position.x < 5 end }"
    (project / "scripts/playtest.lua").write_text(rule)
    order = ["playtest", "--ticks", "80000"]
    alone = answer_of(cluster.start(project, *order))
    replay = Path(alone["findings"][0]["replay"])
    content = replay.read_bytes()
    assert cluster.run_with_kills(project, *order) == alone
    assert replay.read_bytes() == content


def test_training_gives_the_policy_that_one_machine_does(cluster, project):
    settings = "version = 1\n[training]\narenas = 5\nbuffer = 500\nbatch = 250\nepochs = 1"
    (project / "assets/duel.toml").write_text(settings)
    order = ["train", "--steps", "2000", "--name"]
    answer_of(cluster.start(project, *order, "here"))
    answer_of(cluster.start(project, *order, "there", "--ray", cluster.address))
    here, there = (project / f"assets/brains/{name}.onnx" for name in ["here", "there"])
    assert here.read_bytes() == there.read_bytes()


def test_a_wrong_token_is_refused_with_the_reason(cluster, project):
    wrong = {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
    running = cluster.start(project, *DUEL, "--ray", cluster.address, env=wrong)
    errors = running.communicate()[1]
    assert running.returncode == 1
    assert "the Ray cluster has failed" in errors
    assert "token" in errors.lower()
