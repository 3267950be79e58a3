"""Gives the vector environment the form that Stable-Baselines3 wants."""

from collections import deque
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from .arenas import Action, Observation
from .gymnasium_env import DuelVectorEnv


class BaselinesEnv(VecEnv):
    def __init__(self, duels: DuelVectorEnv) -> None:
        self.duels = duels
        # The opponent and A's outcome in each episode that has ended, until they are taken.
        self.outcomes: deque[tuple[str, str]] = deque(maxlen=100_000)
        super().__init__(duels.num_envs, duels.single_observation_space, duels.single_action_space)

    def reset(self) -> Observation:
        return self.duels.reset(seed=self._seeds[0])[0]

    def step_async(self, actions: Action) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self.duels.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": it} for it in truncated]
        for number in np.flatnonzero(terminated | truncated):
            infos[number]["terminal_observation"] = info["final_obs"][number]
            record = info["final_info"]
            self.outcomes.append((record["opponent"][number], record["outcome"][number]))
        return observations, rewards.astype(np.float32), terminated | truncated, infos

    def close(self) -> None:
        self.duels.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.duels, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self.duels, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        rows = getattr(self.duels, method_name)(*args, **kwargs)
        return [rows[number] for number in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
