"""What `riposte train` runs. Its one argument is an `Order`, as JSON."""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import configure
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize
from tqdm import tqdm

from riposte_cluster import ClusterError

from .arenas import Arenas, RiposteError
from .baselines import BaselinesEnv
from .checkpoint import Checkpoint, Stage
from .cluster_arenas import ClusterArenas
from .export import scores, to_onnx
from .gymnasium_env import DuelVectorEnv
from .league import League, label
from .run_folder import RunFolder, write

UPDATES_PER_CHECKPOINT = 10
# The learning rate falls to this share of its start.
LAST_RATE = 0.1
# How far the engine's scores may be from PyTorch's.
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Order:
    project: str
    name: str
    is_attacker: bool
    opponents: list[str]
    steps: int | None
    seed: int
    masks: bool
    fresh: bool
    prints_json: bool
    # A Ray cluster's address, and the folder to send there.
    cluster: tuple[str, str] | None = None

    @property
    def policy(self) -> str:
        return f"assets/brains/{self.name}.onnx"


class Keeper(BaseCallback):
    """Between updates: shows progress, saves checkpoints, and renews the pool of opponents."""

    def __init__(
        self,
        order: Order,
        folder: RunFolder,
        env: BaselinesEnv,
        interface: dict[str, Any],
        stage: Stage,
        bar: tqdm,
    ) -> None:
        super().__init__()
        self._order, self._folder, self._env, self._interface, self._bar = (
            order,
            folder,
            env,
            interface,
            bar,
        )
        self._stage = stage
        self._updates = 0
        self._league = League(order.opponents)

    def save(self, model: MaskablePPO) -> None:
        self._folder.save(model, self._interface, self._stage)
        weights = self._league.weights(self._folder.snapshots())
        self._env.duels.set_opponents(list(weights), list(weights.values()))

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        assert isinstance(self.model, MaskablePPO)
        self._updates += 1
        if self._updates % UPDATES_PER_CHECKPOINT == 0:
            self.save(self.model)

    def _on_rollout_end(self) -> None:
        while self._env.outcomes:
            brain, outcome = self._env.outcomes.popleft()
            self._league.record(brain, outcome == ("win" if self._order.is_attacker else "loss"))
        rates = {label(name): round(it, 3) for name, it in self._league.win_rates().items()}
        for name, rate in rates.items():
            self.logger.record(f"wins/{name}", rate)
        self._folder.note_progress(self.model.num_timesteps, self._stage.last_step, rates)
        shown = ", ".join(f"{name} {rate:.0%}" for name, rate in rates.items())
        self._bar.set_postfix_str(shown, refresh=False)
        self._bar.update(min(self.model.num_timesteps, self._bar.total or 0) - self._bar.n)


def new_model(env: VecNormalize, settings: dict[str, float], seed: int) -> MaskablePPO:
    rate = settings["learning_rate"]
    return MaskablePPO(
        "MlpPolicy",
        env,
        learning_rate=LinearSchedule(rate, rate * LAST_RATE, 1.0),
        n_steps=max(2, int(settings["buffer"]) // env.num_envs),
        batch_size=int(settings["batch"]),
        n_epochs=int(settings["epochs"]),
        gamma=settings["gamma"],
        gae_lambda=settings["lambda"],
        clip_range=settings["clip"],
        ent_coef=settings["entropy"],
        policy_kwargs={"net_arch": [int(settings["width"])] * int(settings["layers"])},
        seed=seed,
        device="cpu",
    )


def next_stage(checkpoint: Checkpoint, conditions: dict[str, str], steps: int) -> Stage | None:
    """None if going on would not teach the policy the duels as they are now."""
    old = checkpoint.stage
    if old.conditions == conditions:
        return Stage(conditions, old.first_step, steps) if steps > old.first_step else None
    if old.conditions:
        changed = sorted({name for name, _ in old.conditions.items() ^ conditions.items()})
        print(f"Changed since the checkpoint: {', '.join(changed)}.", file=sys.stderr)
    else:
        print("The checkpoint does not say what it was trained on.", file=sys.stderr)
    # Only a call for more steps than before asks to build on what was learned in other duels.
    is_extended = steps > max(old.last_step, checkpoint.steps)
    return Stage(conditions, checkpoint.steps, steps) if is_extended else None


def start_or_resume(
    model: MaskablePPO,
    order: Order,
    folder: RunFolder,
    terms: dict[str, Any],
    conditions: dict[str, str],
    steps: int,
) -> Stage:
    checkpoint = None if order.fresh else folder.read(terms)
    if checkpoint and (stage := next_stage(checkpoint, conditions, steps)):
        folder.restore(checkpoint, model)
        print(f"Going on from step {model.num_timesteps}.", file=sys.stderr)
        # Otherwise it would meet its first episodes again.
        model.set_random_seed((order.seed + model.num_timesteps) % 2**32)
        return stage
    if checkpoint:
        print("Starting again from step 0.", file=sys.stderr)
    folder.start(terms)
    return Stage(conditions, 0, steps)


def export(model: MaskablePPO, order: Order, folder: RunFolder, engine: Arenas) -> dict[str, Any]:
    """Puts the policy into the project, if the engine runs it as PyTorch does."""
    shape = (256, len(engine.interface["observations"]))
    observations = np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32)
    content, candidate = to_onnx(model, engine.interface), folder.path / "candidate.onnx"
    write(candidate, content)
    theirs = engine.scores(candidate.relative_to(order.project).as_posix(), observations)
    difference = float(np.abs(theirs - scores(model, observations)).max())
    if not difference <= TOLERANCE:
        raise RiposteError(
            f"{candidate}: the engine's scores differ from PyTorch's by {difference}"
        )
    target = Path(order.project, order.policy)
    if target.exists() and target.read_bytes() != content:
        folder.keep_replaced(target.read_bytes())
    write(target, content)
    return {"policy": order.policy, "steps": model.num_timesteps, "largest_difference": difference}


def train(order: Order) -> dict[str, Any]:
    # The network is too small to share out, and the arenas want the other core.
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    if order.cluster:
        address, parcel = order.cluster
        engine: Arenas = ClusterArenas(order.project, order.masks, address, Path(parcel))
    else:
        engine = Arenas(order.project, order.masks)
    folder = RunFolder(Path(order.project), order.name)
    settings = dict(engine.training)
    steps = int(settings.pop("steps"))
    steps = order.steps or steps
    terms = {"is_attacker": order.is_attacker, "seed": order.seed} | engine.interface | settings
    # It changes the duels, as the conditions say, and not what fits a checkpoint.
    del terms["reaction_time"]
    conditions = engine.conditions(order.policy, order.is_attacker, order.opponents)
    env = BaselinesEnv(
        DuelVectorEnv(int(settings["arenas"]), is_attacker=order.is_attacker, arenas=engine)
    )
    # A blow lands or misses by centimetres, which is little of the range of `distance`.
    scaled = VecNormalize(VecMonitor(env), gamma=settings["gamma"])
    model = new_model(scaled, settings, order.seed)
    stage = start_or_resume(model, order, folder, terms, conditions, steps)
    steps_before = model.num_timesteps
    model.set_logger(configure(str(folder.logs), ["tensorboard"]))
    interval = 0.5 if sys.stderr.isatty() else 10
    with tqdm(
        total=steps, initial=min(model.num_timesteps, steps), unit="step", mininterval=interval
    ) as bar:
        keeper = Keeper(order, folder, env, engine.interface, stage, bar)
        keeper.save(model)
        if model.num_timesteps < steps:
            model.learn(steps - model.num_timesteps, keeper, reset_num_timesteps=False)
            keeper.save(model)
    model.logger.close()
    result = export(model, order, folder, engine)
    env.close()
    return result | {"steps_run": model.num_timesteps - steps_before}


def main() -> None:
    order, started = Order(**json.loads(sys.argv[1])), time.monotonic()
    try:
        result = train(order) | {"seconds": round(time.monotonic() - started, 1)}
    except (RiposteError, ClusterError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from the last checkpoint.")
    if result["steps_run"]:
        told = f"Wrote {result['policy']}, trained for {result['steps']} steps."
    else:
        told = f"No step was run: {result['policy']} has had {result['steps']} on these very duels."
    print(json.dumps(result) if order.prints_json else told)


if __name__ == "__main__":
    main()
