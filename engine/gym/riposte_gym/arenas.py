"""Talks to `riposte arenas`, which plays any number of duels in the game itself."""

import contextlib
import json
import os
import subprocess
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, MultiDiscrete
from numpy.typing import NDArray

Observation = NDArray[np.float32]
Action = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Learners' episodes have seeds from here on, so `riposte duel` with any lower seed is unseen.
FIRST_SEED = 2**32


class RiposteError(Exception):
    """The engine has refused something, and says why."""


@dataclass(frozen=True)
class Side:
    """How an arena stands for one learner."""

    observation: Observation
    mask: Mask
    reward: float
    is_terminated: bool
    is_truncated: bool
    # Once the episode is over: its `outcome` for A, its `ticks` and both sides' `tallies`.
    record: dict[str, Any] | None


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(FIRST_SEED, 2**53))


def _sides(state: dict[str, Any]) -> dict[int, Side]:
    record, is_timed_out = state["record"], state["is_timed_out"]
    return {
        index: Side(
            np.array(side[0], np.float32),
            np.array(side[1], np.bool_),
            state["rewards"][index],
            record is not None and not is_timed_out,
            is_timed_out,
            record,
        )
        for index, side in enumerate(state["sides"])
        if side
    }


def reply_of(line: str) -> Any:
    reply = json.loads(line)
    if isinstance(reply, dict) and "error" in reply:
        raise RiposteError(reply["error"])
    return reply


def _end(engine: "subprocess.Popen[str]") -> None:
    if engine.returncode is None:
        engine.communicate()


class Arenas:
    """Side 0 is A, with the attacker's rewards, and side 1 is B, with the defender's."""

    def __init__(self, project: str | Path, masks: bool) -> None:
        command = [os.environ.get("RIPOSTE", "riposte"), "arenas", str(Path(project).absolute())]
        self._engine = subprocess.Popen(
            command + ([] if masks else ["--no-masks"]),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.close = weakref.finalize(self, _end, self._engine)
        greeting = self._read()
        self.interface: dict[str, Any] = greeting["interface"]
        self.training: dict[str, float] = greeting["training"]

    def observation_space(self) -> Any:
        return Box(-1.0, 1.0, (len(self.interface["observations"]),), np.float32)

    def action_space(self) -> MultiDiscrete:
        return MultiDiscrete([len(self.interface["movements"]), len(self.interface["skills"])])

    def _read(self) -> Any:
        assert self._engine.stdout
        line = self._engine.stdout.readline()
        if not line:
            raise RiposteError(self._engine.communicate()[1].strip() or "the engine has stopped")
        return reply_of(line)

    def _ask(self, request: dict[str, Any]) -> Any:
        # If the engine is gone, reading says why.
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps(request), file=self._engine.stdin, flush=True)
        return self._read()

    def _play(self, verb: str, orders: list[tuple[Any, ...]]) -> list[Any]:
        """Each order begins with an arena's number."""
        return list(self._ask({verb: orders}))

    def reset(self, starts: list[tuple[int, int, list[str | None]]]) -> list[dict[int, Side]]:
        """Each start is an arena's number, a seed and two brains, of which a learner's is None."""
        return [_sides(state) for state in self._play("reset", list(starts))]

    def step(self, actions: dict[int, dict[int, Action]]) -> list[dict[int, Side]]:
        """Takes the learners' actions, by arena and by side."""
        commands = [
            (arena, [np.asarray(sides[it]).tolist() if it in sides else None for it in (0, 1)])
            for arena, sides in actions.items()
        ]
        return [_sides(state) for state in self._play("step", list(commands))]

    def conditions(self, policy: str, is_attacker: bool, opponents: list[str]) -> dict[str, str]:
        """A digest of each setting and file that decides what a policy learns here."""
        learner = {"policy": policy, "is_attacker": is_attacker, "opponents": opponents}
        return dict(self._ask({"conditions": learner}))

    def scores(self, policy: str, observations: Observation) -> Observation:
        """What a policy's file gives when the engine runs it."""
        return np.array(self._ask({"score": [policy, observations.tolist()]}), np.float32)
