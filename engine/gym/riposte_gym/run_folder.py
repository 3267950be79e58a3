"""What a training keeps in the project, so that it can go on after a kill."""

import io
import json
import os
import shutil
from pathlib import Path
from typing import Any

from sb3_contrib import MaskablePPO

from .arenas import RiposteError
from .export import to_onnx

VERSION = 1
# How many of its latest versions a policy meets as `self`.
RECENT = 5


def write(path: Path, content: bytes) -> None:
    """At every moment the old file or the new one is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class RunFolder:
    def __init__(self, project: Path, name: str) -> None:
        self._project = project
        self.path = project / "training" / name
        self.checkpoint = self.path / "checkpoint.zip"
        self.logs = self.path / "logs"
        self._snapshots = self.path / "snapshots"

    def open(self, terms: dict[str, Any], fresh: bool) -> None:
        """Refuses to go on from a checkpoint that was made on other terms."""
        file, terms = self.path / "terms.json", {"version": VERSION} | terms
        if fresh:
            self.checkpoint.unlink(missing_ok=True)
        if self.checkpoint.exists():
            try:
                old = json.loads(file.read_bytes())
            except ValueError as error:
                raise RiposteError(f"{file}: {error}; start again with --fresh") from error
            if changed := [key for key in terms if old.get(key) != terms[key]]:
                raise RiposteError(
                    f"{self.checkpoint}: was made with other settings ({', '.join(changed)}); "
                    "start again with --fresh, or choose another --name"
                )
        else:
            for folder in (self.logs, self._snapshots):
                shutil.rmtree(folder, ignore_errors=True)
            write(file, json.dumps(terms, indent=2).encode())

    def save(self, model: MaskablePPO, interface: dict[str, Any]) -> None:
        write(self._snapshots / f"{model.num_timesteps:011}.onnx", to_onnx(model, interface))
        buffer = io.BytesIO()
        model.save(buffer)
        write(self.checkpoint, buffer.getvalue())

    def snapshots(self) -> list[str]:
        """The latest policies, oldest first, as the project's files name them."""
        latest = sorted(self._snapshots.glob("*.onnx"))[-RECENT:]
        return [it.relative_to(self._project).as_posix() for it in latest]
