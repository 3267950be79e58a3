import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from riposte_gym import DuelEnv, DuelParallelEnv, DuelVectorEnv, RiposteError

STAND, ADVANCE, ATTACK, GUARD = [0, 0], [1, 0], [0, 1], [0, 2]
IN_RANGE = 17


@pytest.mark.filterwarnings("error")
def test_gymnasium_s_checker_passes(project):
    env = DuelEnv(project, ["defensive", "spam"])
    check_env(env, skip_render_check=True)
    assert env.observation_space.shape == (18,)
    assert list(env.action_space.nvec) == [5, 4]


def test_pettingzoo_s_checkers_pass_with_many_arenas(project):
    env = DuelParallelEnv(3, project)
    parallel_api_test(env, num_cycles=700)
    parallel_seed_test(lambda: DuelParallelEnv(2, project), num_cycles=100)
    assert len(env.possible_agents) == 6


def test_many_arenas_step_in_one_call_and_start_again_whole(project):
    env = DuelVectorEnv(4, project, ["spam"])
    first, _ = env.reset(seed=1)
    assert len(np.unique(first, axis=0)) == 4
    ended = np.zeros(4, bool)
    while not ended.all():
        observations, _, terminated, _, info = env.step(np.array([STAND] * 4))
        assert env.observation_space.contains(observations)
        for number in np.flatnonzero(terminated):
            assert (info["final_obs"][number][0], observations[number][0]) == (0, 1)
            assert info["final_info"]["outcome"][number] == "loss"
        ended |= terminated


def face_off(project, masks=True, delay=0):
    (project / "assets/duel.toml").write_text(f"version = 1\nreaction_time = {[delay] * 2}")
    env = DuelParallelEnv(1, project, masks)

    def step(attacker, defender):
        seen, rewards, *_, infos = env.step({"attacker_0": attacker, "defender_0": defender})
        return (
            seen["attacker_0"],
            rewards["attacker_0"],
            list(infos["attacker_0"]["action_mask"][1]),
        )

    env.reset(seed=0)
    while step(ADVANCE, STAND)[0][4] > 1.5 / 8:
        pass
    return step


def test_masks_and_rewards_follow_the_fight(project):
    step = face_off(project)
    seen, reward, mask = step(STAND, STAND)
    assert (seen[IN_RANGE], reward, mask) == (1, -0.006, [1, 1, 1, 1])
    assert step(STAND, GUARD)[2] == [1, 0, 1, 1]
    assert step(STAND, GUARD)[1] == pytest.approx(0.002 - 0.006)
    step(STAND, STAND)
    assert step(ATTACK, STAND)[1:] == (pytest.approx(0.02 + 0.04), [1, 0, 0, 0])
    assert sum(step(STAND, STAND)[1] for _ in range(4)) == pytest.approx(18 * 0.08)


def test_a_mask_tells_of_a_guard_no_sooner_than_the_learner_sees_it(project):
    step = face_off(project, delay=0.25)
    assert [step(STAND, GUARD)[2][1] for _ in range(4)] == [1, 1, 0, 0]


def test_with_no_masks_an_attack_into_a_guard_is_allowed_and_costs(project):
    step = face_off(project, masks=False)
    assert step(STAND, GUARD)[2] == [1, 1, 1, 1]
    assert step(ATTACK, GUARD)[1] == pytest.approx(-0.12)


def test_a_project_adds_observations_and_sets_rewards_and_the_time_limit(project):
    settings = (
        "version = 1\ntime_limit = 0.2\nextra_observations = ['stamina']\nrewards.attacker.idle = 0"
    )
    (project / "assets/duel.toml").write_text(settings)
    env = DuelEnv(project)
    assert env.reset(seed=0)[0][18] == 1
    assert [env.step(STAND)[1:4] for _ in range(2)] == [(0, False, False), (-1, False, True)]


def test_what_the_engine_refuses_is_raised_with_its_cause(project):
    with pytest.raises(RiposteError, match="no brain called `timid`"):
        DuelEnv(project, ["timid"]).reset()
    with pytest.raises(RiposteError, match="riposte.toml"):
        DuelEnv(project / "assets")
