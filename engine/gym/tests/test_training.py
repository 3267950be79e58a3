import json
import os
import subprocess
import time

import onnx
import pytest

SMALL = "version = 1\n[training]\narenas = 8\nbuffer = 256\nbatch = 128\nepochs = 2"


def riposte(project, *arguments):
    return subprocess.run(
        [os.environ["RIPOSTE"], *arguments, "--json"], cwd=project, capture_output=True, text=True
    )


def test_a_killed_training_goes_on_and_its_policy_plays_as_pytorch_would(project):
    (project / "assets/duel.toml").write_text(SMALL)
    order = ["train", "--name", "boss", "--against", "spam,self"]
    run = project / "training/boss"
    with subprocess.Popen([os.environ["RIPOSTE"], *order], cwd=project) as trainer:
        while len(list(run.glob("snapshots/*.onnx"))) < 3:
            assert trainer.poll() is None
            time.sleep(0.1)
        trainer.kill()
    assert not (project / "assets/brains/boss.onnx").exists()

    resumed = riposte(project, *order, "--steps", "10240")
    assert "Going on from step" in resumed.stderr
    assert "from step 0" not in resumed.stderr
    result = json.loads(resumed.stdout)
    assert result["steps"] >= 10240
    assert result["largest_difference"] < 1e-5
    assert list(run.glob("logs/events.out.tfevents.*"))
    last = json.loads((run / "progress.jsonl").read_text().splitlines()[-1])
    assert (last["steps"], set(last["wins"])) == (result["steps"], {"spam", "self"})
    assert (
        json.loads(riposte(project, "duel", "boss", "spam", "--episodes", "2").stdout)["episodes"]
        == 2
    )

    refused = riposte(project, *order, "--no-masks")
    assert refused.returncode == 1
    assert "other settings (masks)" in refused.stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"health", ', '"luck", ', "no observation called `luck`"),
        ('"health", ', "", "its network does not take"),
        ('"dodge"', '"fly"', "`fly`"),
        ('"forward"', '"up"', "its movements are"),
        ('"version": 1', '"version": 2', "update Riposte"),
        (None, None, "does not say what it observes"),
    ],
)
def test_a_policy_that_does_not_fit_is_refused_with_the_reason(
    project, pytestconfig, old, new, cause
):
    policy = onnx.load(pytestconfig.rootpath / "../../assets/brains/aggressive-rl.onnx")
    description = policy.metadata_props[0].value
    onnx.helper.set_model_props(policy, {"riposte": description.replace(old, new)} if old else {})
    onnx.save(policy, project / "assets/odd.onnx")
    outcome = riposte(project, "duel", "odd", "spam")
    assert outcome.returncode == 1
    assert "assets/odd.onnx" in outcome.stderr
    assert cause in outcome.stderr
