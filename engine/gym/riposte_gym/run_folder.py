"""What a training keeps in the project, so that it can go on after a kill."""

import itertools
import json
import os
import sys
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from sb3_contrib import MaskablePPO

from .arenas import RiposteError
from .checkpoint import Checkpoint, Stage
from .export import to_onnx
from .migration import read_zip

VERSION = 1
# How many of its latest versions a policy meets as `self`.
RECENT = 5
# And how many from all the time before those.
EARLIER = 5
# What reading a damaged file can raise.
DAMAGE = (ValueError, LookupError, TypeError, RuntimeError, EOFError, BadZipFile, zlib.error)


def write(path: Path, content: bytes) -> None:
    """At every moment the old file or the new one is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    # A link that lay there would be written through.
    draft.unlink(missing_ok=True)
    with draft.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _vacant(folder: Path, pattern: str) -> Path:
    paths = (folder / pattern.format(number) for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


class RunFolder:
    def __init__(self, project: Path, name: str) -> None:
        self._project = project
        self.path = project / "training" / name
        self.logs = self.path / "logs"
        self._checkpoint = self.path / "checkpoint.npz"
        self._zip = self.path / "checkpoint.zip"
        self._terms = self.path / "terms.json"
        self._snapshots = self.path / "snapshots"
        self._progress = self.path / "progress.jsonl"

    def _latest(self) -> Path:
        return self._checkpoint if self._checkpoint.exists() else self._zip

    def _damaged(self, file: Path, error: Exception) -> RiposteError:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        return RiposteError(f"{file}: cannot be read: {cause}; --fresh sets it aside")

    def read(self, terms: dict[str, Any]) -> Checkpoint | None:
        """Refuses a checkpoint that was made on other terms."""
        file = self._latest()
        if not file.exists():
            return None
        try:
            old = dict(json.loads(self._terms.read_bytes()))
        except (*DAMAGE, FileNotFoundError) as error:
            raise self._damaged(self._terms, error) from error
        terms = {"version": VERSION} | terms
        if changed := [key for key in terms if old.get(key) != terms[key]]:
            raise RiposteError(
                f"{file}: was made with other settings ({', '.join(changed)}); "
                "start again with --fresh, or choose another --name"
            )
        try:
            return read_zip(file) if file == self._zip else Checkpoint.read(file)
        except DAMAGE as error:
            raise self._damaged(file, error) from error

    def restore(self, checkpoint: Checkpoint, model: MaskablePPO) -> None:
        try:
            checkpoint.restore(model)
        except DAMAGE as error:
            raise self._damaged(self._latest(), error) from error

    def start(self, terms: dict[str, Any]) -> None:
        """Makes room for a new run, and keeps the earlier one."""
        # Checkpoints go first, so that a kill leaves none without the rest of its run.
        parts = [
            self._zip,
            self._checkpoint,
            self._terms,
            self.logs,
            self._snapshots,
            self._progress,
        ]
        if earlier := [it for it in parts if os.path.lexists(it)]:
            kept = _vacant(self.path, "earlier-{}")
            kept.mkdir()
            for part in earlier:
                part.rename(kept / part.name)
            print(f"The earlier run is kept in {kept}.", file=sys.stderr)
        write(self._terms, json.dumps({"version": VERSION} | terms, indent=2).encode())

    def save(self, model: MaskablePPO, interface: dict[str, Any], stage: Stage) -> None:
        write(self._snapshots / f"{model.num_timesteps:011}.onnx", to_onnx(model, interface))
        write(self._checkpoint, Checkpoint.of(model, stage).to_bytes())

    def keep_replaced(self, policy: bytes) -> None:
        latest = self.path / "replaced.onnx"
        if latest.exists():
            latest.rename(_vacant(self.path, "replaced-{}.onnx"))
        write(latest, policy)

    def snapshots(self) -> list[str]:
        """The latest policies and a spread of earlier ones, as the project's files name them."""
        every = sorted(self._snapshots.glob("*.onnx"))
        earlier = {every[len(every) * it // (EARLIER + 1)] for it in range(1, EARLIER + 1)}
        chosen = sorted(earlier.union(every[-RECENT:]))
        return [it.relative_to(self._project).as_posix() for it in chosen]

    def note_progress(self, steps: int, total: int, wins: dict[str, float]) -> None:
        """The editor plots these lines."""
        line = json.dumps({"steps": steps, "total": total, "wins": wins}) + "\n"
        # A link that lay there would be written through.
        if self._progress.is_symlink():
            self._progress.unlink()
        with self._progress.open("a", encoding="utf-8") as file:
            file.write(line)
