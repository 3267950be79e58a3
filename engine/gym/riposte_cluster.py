"""Spreads requests over a Ray cluster. It needs Ray alone, and is sent to the nodes.

Each job's working folder holds this file, the program `riposte` and the `project`.
"""

import contextlib
import itertools
import json
import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HOME = Path(__file__).parent
# How often a request is tried again after its worker has died.
RETRIES = 8


class ClusterError(Exception):
    """The cluster cannot do the work."""


class EngineLost(Exception):
    """The program has ended under a request."""


class Engine:
    """A command of the program that answers each line with one. It ends with its input."""

    def __init__(self, command: str, *flags: str) -> None:
        self._process = subprocess.Popen(
            [HOME / "riposte", command, HOME / "project", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # Ray gives it one core.
            env=os.environ | {"RAYON_NUM_THREADS": "1"},
        )

    def read(self) -> str:
        assert self._process.stdout
        if not (answer := self._process.stdout.readline()).endswith("\n"):
            raise EngineLost(self._process.communicate()[1].strip() or "riposte has stopped")
        return answer

    def ask(self, request: str) -> str:
        with contextlib.suppress(BrokenPipeError):
            print(request, file=self._process.stdin, flush=True)
        return self.read()

    def add_file(self, path: str, content: bytes) -> None:
        """Others on this node may be adding the same one."""
        target = HOME / "project" / path
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{os.getpid()}.draft")
        draft.write_bytes(content)
        draft.replace(target)


# One for each of Ray's worker processes, kept between requests while it is sound.
_idle: list[Engine] = []


def answer(request: str) -> str:
    engine = _idle.pop() if _idle else Engine("worker")
    reply = engine.ask(request)
    _idle.append(engine)
    return reply


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Ray raises errors of many kinds, which a user wants as one message."""
    try:
        yield
    except Exception as error:
        raise ClusterError(
            f"the Ray cluster has failed: {getattr(error, 'cause', error)}"
        ) from error


def connect(address: str, parcel: Path) -> Any:
    """Returns Ray's module."""
    try:
        import ray
    except ImportError as error:
        raise ClusterError(
            f"--ray needs the cluster's version of Ray in {sys.executable}; "
            "install it there, or name another Python in RIPOSTE_PYTHON"
        ) from error
    with explained():
        ray.init(
            address,
            runtime_env={"working_dir": str(parcel)},
            logging_level=logging.ERROR,
            log_to_driver=False,
        )
    return ray


def main() -> None:
    """Reads batches of requests, each ended by an empty line, and writes their answers in order."""
    # Ray's own output must not be taken for an answer.
    answers = open(os.dup(1), "w", encoding="utf-8", buffering=1)  # noqa: SIM115
    os.dup2(2, 1)
    lines = (line.decode().rstrip("\n") for line in sys.stdin.buffer)
    try:
        ray = connect(sys.argv[1], HOME)
        task = ray.remote(num_cpus=1, max_retries=RETRIES, retry_exceptions=[EngineLost])(answer)
        with explained():
            while batch := [task.remote(it) for it in itertools.takewhile(bool, lines)]:
                for pending in batch:
                    answers.write(ray.get(pending))
    except ClusterError as error:
        print(json.dumps({"Err": str(error)}), file=answers)
