"""Learners on both sides, for PettingZoo."""

from pathlib import Path
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from .arenas import Action, Arenas, Observation, Side, draw_seed

ROLES = ("attacker", "defender")
Infos = dict[str, dict[str, Any]]


class DuelParallelEnv(ParallelEnv[str, Observation, Action]):
    """The agents are `attacker_N` and `defender_N` for each arena, and leave as their duel ends."""

    metadata = {"name": "riposte_duel_v0", "render_modes": []}
    render_mode = None

    def __init__(self, count: int = 1, project: str | Path = ".", masks: bool = True) -> None:
        self._arenas = Arenas(project, masks)
        self._count = count
        self._random = np.random.default_rng()
        self._places = {
            f"{role}_{number}": (number, side)
            for number in range(count)
            for side, role in enumerate(ROLES)
        }
        self.possible_agents = list(self._places)
        self.agents = []
        self.observation_spaces = {it: self._arenas.observation_space() for it in self._places}
        self.action_spaces = {it: self._arenas.action_space() for it in self._places}
        self._movements = len(self._arenas.interface["movements"])

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _by_agent(self, states: list[dict[int, Side]]) -> dict[str, Side]:
        return dict(zip(self.agents, [side for it in states for side in it.values()], strict=True))

    def _infos(self, sides: dict[str, Side]) -> Infos:
        """An `action_mask` is in the form that `MultiDiscrete.sample` takes."""
        return {
            agent: {"action_mask": tuple(np.split(it.mask.astype(np.int8), [self._movements]))}
            | (it.record or {})
            for agent, it in sides.items()
        }

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        states = self._arenas.reset(
            [(number, draw_seed(self._random), [None, None]) for number in range(self._count)]
        )
        sides = self._by_agent(states)
        return {agent: it.observation for agent, it in sides.items()}, self._infos(sides)

    def step(
        self, actions: dict[str, Action]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        commands: dict[int, dict[int, Action]] = {}
        for agent in self.agents:
            number, side = self._places[agent]
            commands.setdefault(number, {})[side] = actions[agent]
        sides = self._by_agent(self._arenas.step(commands))
        self.agents = [agent for agent, it in sides.items() if not it.record]
        return (
            {agent: it.observation for agent, it in sides.items()},
            {agent: it.reward for agent, it in sides.items()},
            {agent: it.is_terminated for agent, it in sides.items()},
            {agent: it.is_truncated for agent, it in sides.items()},
            self._infos(sides),
        )

    def close(self) -> None:
        self._arenas.close()
