import base64
import json
import os
import pickle
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from riposte_gym import DuelVectorEnv, RiposteError
from riposte_gym.arenas import Arenas
from riposte_gym.baselines import BaselinesEnv
from riposte_gym.checkpoint import Checkpoint, Stage
from riposte_gym.export import to_onnx
from riposte_gym.run_folder import RunFolder
from riposte_gym.train import Order, new_model, train

TINY = "version = 1\n[training]\narenas = 2\nbuffer = 32\nbatch = 32\nepochs = 1\nwidth = 8\n"
POLICY = "assets/brains/boss.onnx"


@pytest.fixture
def tiny(project: Path) -> Path:
    (project / "assets/duel.toml").write_text(TINY)
    return project


def run(project: Path, steps: int, opponent: str = "spam", fresh: bool = False) -> tuple[int, int]:
    """Returns the policy's steps, and how many of them were run now."""
    result = train(Order(str(project), "boss", True, [opponent], steps, 0, True, fresh, False))
    return result["steps"], result["steps_run"]


def model_for(project: Path) -> MaskablePPO:
    env = VecNormalize(BaselinesEnv(DuelVectorEnv(2, project, ["spam"])))
    return new_model(env, Arenas(project, True).training, 0)


def with_zip_checkpoint(project: Path, steps: int) -> MaskablePPO:
    """Leaves a run whose checkpoint is Stable-Baselines3's, with the scaling as an attribute."""
    run(project, 32)
    (project / "training/boss/checkpoint.npz").unlink()
    model = model_for(project)
    env = model.get_vec_normalize_env()
    assert env
    vars(model)["scaling"] = (env.obs_rms, env.ret_rms)
    if steps:
        model.learn(steps)
    model.save(project / "training/boss/checkpoint.zip")
    return model


def assert_restores(project: Path, saved: MaskablePPO) -> None:
    folder, model = RunFolder(project, "boss"), model_for(project)
    checkpoint = folder.read({})
    assert checkpoint
    folder.restore(checkpoint, model)
    assert model.num_timesteps == saved.num_timesteps
    interface = Arenas(project, True).interface
    assert to_onnx(model, interface) == to_onnx(saved, interface)
    found, expected = (Checkpoint.of(it, checkpoint.stage).arrays for it in (model, saved))
    np.testing.assert_equal(found, expected)
    assert len(model.policy.optimizer.state) == len(saved.policy.optimizer.state)


class Trap:
    """Makes a folder when it is unpickled."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[str]]:
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("steps", [0, 64])
def test_a_checkpoint_of_either_format_is_restored_whole(tiny: Path, steps: int) -> None:
    model = with_zip_checkpoint(tiny, steps)
    assert_restores(tiny, model)
    folder = RunFolder(tiny, "boss")
    (folder.path / "checkpoint.zip").unlink()
    folder.save(model, Arenas(tiny, True).interface, Stage({}, 0, steps))
    assert_restores(tiny, model)


def test_a_zip_is_resumed_and_kept_and_its_pickles_are_not_run(tiny: Path) -> None:
    with_zip_checkpoint(tiny, 64)
    path, trap = tiny / "training/boss/checkpoint.zip", pickle.dumps(Trap(tiny / "sprung"))
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    data = json.loads(members["data"])
    data["policy_class"][":serialized:"] = base64.b64encode(trap).decode()
    members |= {"data": json.dumps(data).encode(), "pytorch_variables.pth": trap}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    before = path.read_bytes()
    assert run(tiny, 96) == (96, 32)
    assert path.read_bytes() == before
    assert not (tiny / "sprung").exists()


def test_a_finished_zip_is_not_taken_for_trained_on_the_duels_as_they_are(tiny: Path) -> None:
    with_zip_checkpoint(tiny, 64)
    assert run(tiny, 64) == (64, 64)
    assert (tiny / "training/boss/earlier-1/checkpoint.zip").exists()


@pytest.mark.parametrize("name", ["checkpoint.npz", "checkpoint.zip"])
def test_a_checkpoint_that_needs_unpickling_is_refused_and_kept(tiny: Path, name: str) -> None:
    run(tiny, 32)
    folder = tiny / "training/boss"
    (folder / "checkpoint.npz").unlink()
    with (folder / name).open("wb") as file:
        np.savez(file, header=np.array(Trap(tiny / "sprung")))
    with pytest.raises(RiposteError, match=f"{name}: cannot be read"):
        run(tiny, 64)
    assert run(tiny, 32, fresh=True) == (32, 32)
    assert (folder / "earlier-1" / name).exists()
    assert not (tiny / "sprung").exists()


def test_other_duels_are_trained_anew_unless_more_steps_are_asked_for(tiny: Path) -> None:
    assert run(tiny, 64) == (64, 64)
    first = (tiny / POLICY).read_bytes()
    assert run(tiny, 64) == (64, 0)
    (tiny / "assets/duel.toml").write_text(f"{TINY}[rewards.attacker]\nidle = 5\nattack = -5")
    assert run(tiny, 64) == (64, 64)
    assert (tiny / POLICY).read_bytes() != first
    assert (tiny / "training/boss/earlier-1/checkpoint.npz").exists()
    assert run(tiny, 96, "defensive") == (96, 32)
    assert (tiny / "training/boss/replaced-1.onnx").read_bytes() == first
    # Its first 64 steps were against another opponent.
    assert run(tiny, 64, "defensive") == (64, 64)


def test_all_that_decides_what_is_learned_is_a_condition_and_nothing_else(project: Path) -> None:
    def write(path: str, text: str) -> None:
        (project / path).parent.mkdir(exist_ok=True)
        with (project / path).open("a") as file:
            file.write(text)

    def tree(root: dict[str, str]) -> str:
        return json.dumps({"version": 1, "root": root})

    def conditions(opponent: str = "assets/foe.tree.json") -> dict[str, str]:
        return Arenas(project, True).conditions(POLICY, True, [opponent])

    def changed_by(path: str, text: str) -> list[str]:
        before = conditions()
        write(path, text)
        return sorted({name for name, _ in before.items() ^ conditions().items()})

    write("assets/foe.tree.json", tree({"type": "subtree", "file": "assets/part.tree.json"}))
    write("assets/part.tree.json", tree({"type": "lua", "script": "leaf.lua", "function": "f"}))
    write("leaf.lua", f"require('moves') local policy = '{POLICY}'")
    write("scripts/moves.lua", "")
    [graph] = project.glob("assets/**/fighter.graph.json")
    for path in [
        "assets/balance.toml",
        "assets/weapons.csv",
        "assets/prefabs/fighter.prefab.json",
        "assets/models/adventurer.anim.json",
        graph.relative_to(project).as_posix(),
        "assets/foe.tree.json",
        "assets/part.tree.json",
        "scripts/moves.lua",
    ]:
        assert changed_by(path, "\n") == [path]
    for path in ["assets/scenes/main.scene.json", POLICY]:
        assert changed_by(path, "\n") == []
    assert changed_by("assets/duel.toml", "version = 1 # A comment\n") == []
    assert changed_by("assets/duel.toml", "time_limit = 5\n") == ["time_limit"]
    assert changed_by("assets/duel.toml", "rewards.defender.win = 9\n") == []
    assert changed_by("assets/duel.toml", "rewards.attacker.win = 9\n") == ["the rewards"]
    fighters = [
        {"id": it, "name": it, "prefab": "assets/prefabs/fighter.prefab.json"} for it in "AB"
    ]
    write("assets/pit.scene.json", json.dumps({"version": 1, "entities": fighters}))
    assert changed_by("assets/duel.toml", "arena = 'assets/pit.scene.json'") == ["the arena"]
    assert conditions("spam") != conditions("random")


@pytest.mark.parametrize("sets_up", [True, False])
def test_no_file_of_a_project_runs_as_python(tiny: Path, tmp_path: Path, sets_up: bool) -> None:
    for name in ["venv", "pip", "ensurepip", "sitecustomize", "usercustomize", "json", "torch"]:
        (tiny / f"{name}.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    environment = os.environ | {"PYTHONPATH": f".{os.pathsep}{tiny}"}
    if sets_up:
        # With nowhere to get packages from, pip starts and fails at once.
        environment.pop("RIPOSTE_PYTHON", None)
        environment |= {"XDG_DATA_HOME": str(tmp_path), "PIP_NO_INDEX": "1"}
        environment |= {"PIP_FIND_LINKS": str(tmp_path)}
    command = [os.environ["RIPOSTE"], "train", "--steps", "32"]
    outcome = subprocess.run(command, cwd=tiny, env=environment, capture_output=True, text=True)
    assert ("No matching distribution" if sets_up else "Wrote") in outcome.stderr + outcome.stdout
    assert not (tmp_path / "sprung").exists()
