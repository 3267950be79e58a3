"""A training's state as plain numbers, so that reading a stranger's runs no code."""

import io
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.running_mean_std import RunningMeanStd

VERSION = 1
# What Adam keeps for each parameter.
MOMENTS = ("step", "exp_avg", "exp_avg_sq")
SCALED = ("observations", "returns")
STATISTICS = ("mean", "var", "count")


@dataclass(frozen=True)
class Stage:
    """A stretch of training in which the duels stay the same."""

    # A digest of each thing that decides what is learned. Empty if that is not known.
    conditions: dict[str, str]
    first_step: int
    last_step: int


def _statistics(model: MaskablePPO) -> dict[str, RunningMeanStd]:
    scaling = model.get_vec_normalize_env()
    assert scaling and isinstance(scaling.obs_rms, RunningMeanStd)
    return dict(zip(SCALED, (scaling.obs_rms, scaling.ret_rms), strict=True))


@dataclass(frozen=True)
class Checkpoint:
    steps: int
    stage: Stage
    # Such as `weights.0`, `exp_avg.0` and `returns.mean`. The model decides their shapes.
    arrays: dict[str, NDArray[Any]]

    @staticmethod
    def of(model: MaskablePPO, stage: Stage) -> "Checkpoint":
        arrays = {}
        for index, parameter in enumerate(model.policy.parameters()):
            arrays[f"weights.{index}"] = parameter.detach().numpy()
            for name, moment in model.policy.optimizer.state.get(parameter, {}).items():
                arrays[f"{name}.{index}"] = moment.numpy()
        for scaled, statistics in _statistics(model).items():
            for name in STATISTICS:
                arrays[f"{scaled}.{name}"] = np.asarray(getattr(statistics, name))
        return Checkpoint(model.num_timesteps, stage, arrays)

    @staticmethod
    def read(path: Path) -> "Checkpoint":
        with path.open("rb") as file, NpzFile(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(str(arrays.pop("header")))
        if header["version"] != VERSION:
            raise ValueError(f"has format version {header['version']}, which needs a newer Riposte")
        stage = header["stage"]
        return Checkpoint(
            int(header["steps"]),
            Stage(dict(stage["conditions"]), int(stage["first_step"]), int(stage["last_step"])),
            arrays,
        )

    def to_bytes(self) -> bytes:
        header = json.dumps({"version": VERSION, "steps": self.steps, "stage": asdict(self.stage)})
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, header=header, **self.arrays)
        return buffer.getvalue()

    def restore(self, model: MaskablePPO) -> None:
        def tensor(name: str, shape: tuple[int, ...]) -> torch.Tensor:
            return torch.tensor(self.arrays[name], dtype=torch.float32).reshape(shape)

        for index, parameter in enumerate(model.policy.parameters()):
            with torch.no_grad():
                parameter.copy_(tensor(f"weights.{index}", parameter.shape))
            # Adam has no state before its first update.
            if "step.0" in self.arrays:
                model.policy.optimizer.state[parameter] = {
                    name: tensor(f"{name}.{index}", () if name == "step" else parameter.shape)
                    for name in MOMENTS
                }
        for scaled, statistics in _statistics(model).items():
            for name in STATISTICS:
                stored = np.array(self.arrays[f"{scaled}.{name}"], np.float64)
                setattr(statistics, name, stored.reshape(np.shape(getattr(statistics, name))))
        model.num_timesteps = self.steps
