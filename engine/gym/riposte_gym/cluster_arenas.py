"""Arenas that are spread over a Ray cluster, with an actor for each of its cores."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from riposte_cluster import Engine, connect, explained

from .arenas import Arenas, reply_of


class ClusterArenas(Arenas):
    """It gives what `Arenas` would. The parcel is deleted once it has been sent."""

    def __init__(self, project: str, masks: bool, address: str, parcel: Path) -> None:
        try:
            super().__init__(project, masks)
            self._ray = connect(address, parcel)
        finally:
            shutil.rmtree(parcel)
        self._project = Path(project)
        # Where the nodes keep each snapshot that they have been sent.
        self._sent: dict[str, str] = {}
        with explained():
            cores = self._ray.available_resources().get("CPU", 0)
            count = max(1, int(min(cores, self.training["arenas"])))
            actor, flags = self._ray.remote(num_cpus=1)(Engine), [] if masks else ["--no-masks"]
            self._actors = [actor.remote("arenas", *flags) for _ in range(count)]
            self._ray.get([it.read.remote() for it in self._actors])

    def _on_nodes(self, brain: str | None) -> str | None:
        if brain is None or not brain.startswith("training/"):
            return brain
        if brain not in self._sent:
            content = (self._project / brain).read_bytes()
            self._sent[brain] = f"training/{hashlib.sha256(content).hexdigest()}.onnx"
            for actor in self._actors:
                actor.add_file.remote(self._sent[brain], content)
        return self._sent[brain]

    def _play(self, verb: str, orders: list[tuple[Any, ...]]) -> list[Any]:
        if verb == "reset":
            orders = [(*order[:2], [self._on_nodes(it) for it in order[2]]) for order in orders]
        shares: dict[int, list[tuple[Any, ...]]] = {}
        for order in orders:
            shares.setdefault(order[0] % len(self._actors), []).append(order)
        with explained():
            lines = self._ray.get(
                [self._actors[it].ask.remote(json.dumps({verb: shares[it]})) for it in shares]
            )
        states = {actor: iter(reply_of(line)) for actor, line in zip(shares, lines, strict=True)}
        return [next(states[order[0] % len(self._actors)]) for order in orders]
