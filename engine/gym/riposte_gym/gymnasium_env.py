"""One learner against the project's brains, for Gymnasium."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .arenas import Action, Arenas, Mask, Observation, Side, draw_seed

Info = dict[str, Any]


class _Pool:
    """Arenas whose learner meets an opponent that is drawn anew for each episode."""

    def __init__(self, arenas: Arenas, opponents: Sequence[str], is_attacker: bool) -> None:
        self.arenas = arenas
        self.opponents = list(opponents)
        # How likely each is. None makes them alike.
        self.odds: NDArray[np.float64] | None = None
        # By arena.
        self.met: dict[int, str] = {}
        self.side = 0 if is_attacker else 1
        self.latest: dict[int, Side] = {}

    def reset(self, numbers: Iterable[int], random: np.random.Generator) -> None:
        starts: list[tuple[int, int, list[str | None]]] = []
        for number in numbers:
            self.met[number] = self.opponents[random.choice(len(self.opponents), p=self.odds)]
            brains: list[str | None] = [self.met[number]]
            brains.insert(self.side, None)
            starts.append((number, draw_seed(random), brains))
        for start, sides in zip(starts, self.arenas.reset(starts), strict=True):
            self.latest[start[0]] = sides[self.side]

    def step(self, actions: Iterable[Action]) -> list[Side]:
        states = self.arenas.step({number: {self.side: it} for number, it in enumerate(actions)})
        self.latest = {number: sides[self.side] for number, sides in enumerate(states)}
        return list(self.latest.values())


class DuelEnv(gymnasium.Env[Observation, Action]):
    """One arena. An action is a movement and a skill."""

    def __init__(
        self,
        project: str | Path = ".",
        opponents: Sequence[str] = ("defensive",),
        is_attacker: bool = True,
        masks: bool = True,
    ) -> None:
        self._pool = _Pool(Arenas(project, masks), opponents, is_attacker)
        self.observation_space = self._pool.arenas.observation_space()
        self.action_space = self._pool.arenas.action_space()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._pool.reset([0], self.np_random)
        return self._pool.latest[0].observation, {}

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, Info]:
        [it] = self._pool.step([action])
        return it.observation, it.reward, it.is_terminated, it.is_truncated, it.record or {}

    def action_masks(self) -> Mask:
        """Whether each movement may be chosen, and then each skill."""
        return self._pool.latest[0].mask

    def close(self) -> None:
        self._pool.arenas.close()


class DuelVectorEnv(VectorEnv[Observation, Action, NDArray[Any]]):
    """Many arenas, stepped in one call. One whose episode ends is reset in the same step."""

    def __init__(
        self,
        count: int,
        project: str | Path = ".",
        opponents: Sequence[str] = ("defensive",),
        is_attacker: bool = True,
        masks: bool = True,
        arenas: Arenas | None = None,
    ) -> None:
        """`arenas` are played in, if given, in place of new ones for the project."""
        self._pool = _Pool(arenas or Arenas(project, masks), opponents, is_attacker)
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.num_envs = count
        self.single_observation_space = self._pool.arenas.observation_space()
        self.single_action_space = self._pool.arenas.action_space()
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

    def set_opponents(self, opponents: Sequence[str], weights: Sequence[float] = ()) -> None:
        """For the episodes that start from now on. With no weights, all are alike."""
        self._pool.opponents = list(opponents)
        self._pool.odds = np.array(weights) / sum(weights) if weights else None

    def _observations(self) -> Observation:
        return np.stack([it.observation for it in self._pool.latest.values()])

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._pool.reset(range(self.num_envs), self.np_random)
        return self._observations(), {}

    def step(
        self, actions: Action
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        sides = self._pool.step(actions)
        ended = {number: it for number, it in enumerate(sides) if it.record}
        info: Info = {}
        for number, it in ended.items():
            record = (it.record or {}) | {"opponent": self._pool.met[number]}
            final = {"final_obs": it.observation, "final_info": record}
            info = self._add_info(info, final, number)
        if ended:
            self._pool.reset(ended, self.np_random)
        return (
            self._observations(),
            np.array([it.reward for it in sides]),
            np.array([it.is_terminated for it in sides]),
            np.array([it.is_truncated for it in sides]),
            info,
        )

    def action_masks(self) -> Mask:
        """A row for each arena."""
        return np.stack([it.mask for it in self._pool.latest.values()])

    def close_extras(self, **kwargs: Any) -> None:
        self._pool.arenas.close()
