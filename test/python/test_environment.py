import tempfile
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import hosim
from hosim.features import FEATURES

CITY = "scenarios/city.lua"
FEW = {"cars": 5, "walkers": 0, "simulation.duration_s": 6, "simulation.warmup_s": 0}
PAIR = """
carrier { rsrp = "wideband" }
cell { levels = {{0, -80.25}} } cell { levels = {{0, -83}} }
ue { mobility = mobility.linear { x_m = -5, vx_mps = 2 } }
measurement { period_ms = 100, sample_ms = 100 }
handover { preparation_ms = 20, execution_ms = 20 }
simulation { duration_s = 1 }
"""


def pair(more: str = "", **arguments: Any) -> hosim.HandoverEnv:
    Path("pair.lua").write_text(PAIR + more)
    return hosim.HandoverEnv("pair.lua", **arguments)


def play(env: hosim.HandoverEnv, seed: int | None) -> tuple[list[float], dict[str, Any]]:
    env.reset(seed=seed)
    env.action_space.seed(1)
    rewards, ended = [], False
    while not ended:
        observation, reward, terminated, ended, info = env.step(env.action_space.sample())
        assert observation in env.observation_space and not terminated
        rewards.append(reward)
    return rewards, info


def test_it_passes_gymnasiums_checks() -> None:
    with gymnasium.make("hosim/Handover-v0", scenario=CITY, overrides=FEW) as env:
        check_env(env.unwrapped)
    with pair(features=list(FEATURES)) as env:
        check_env(env)


def test_a_seed_repeats_its_episode_and_those_after_it() -> None:
    env = hosim.HandoverEnv(CITY, FEW)
    first, second, again, second_again, other = (play(env, s)[0] for s in (1, None, 1, None, 2))
    assert first == again and second == second_again
    assert first != second and first != other
    assert env.reset()[1]["seed"] >= 2_000_000_000


def test_staying_is_the_policy_none_and_the_reward_is_near_its_rate() -> None:
    env = hosim.HandoverEnv(CITY, FEW, price_mbit=0)
    env.reset(seed=4)
    mbit, ended = 0.0, False
    while not ended:
        _, reward, _, ended, info = env.step(np.zeros(5, int))
        mbit += reward
    rate_mbps = hosim.run(CITY, FEW, policy="none", seed=4)["summary"]["mean_rate_mbps"][0]
    assert info["summary"]["mean_rate_mbps"] == rate_mbps
    assert mbit / 6 == pytest.approx(rate_mbps, rel=0.05)


def test_a_step_is_a_period_with_every_ue_in_it() -> None:
    with hosim.HandoverEnv(CITY, FEW) as env:
        env.reset(seed=4)
        for step in range(1, 6):
            observation, _, _, _, info = env.step(np.zeros(5, int))
            assert info["t_s"] == pytest.approx(0.04 * step)
            assert observation["cell"][:, 0].all()


def test_observations_actions_and_rewards_mean_what_the_manual_says() -> None:
    env = pair("ue { start_s = 0.9 }", features=list(FEATURES), neighbours=2, price_mbit=7)
    observation, _ = env.reset(seed=1)
    assert observation["cell"].tolist() == [[1, 2, 0], [0, 0, 0]]
    assert observation["rsrp_dbm"].tolist() == [[-80.25, -83, -200], [-200] * 3]
    assert (observation["x_m"].tolist(), observation["vx_mps"].tolist()) == ([-5, 0], [2, 0])
    assert env.step(np.array([2, 1]))[0]["cell"][0, 0] == 1

    observation, reward, _, _, info = env.step(np.array([1, 0]))
    assert observation["cell"][0].tolist() == [2, 1, 0] and info["t_s"] == 0.2
    assert info["rewards"] == pytest.approx([0.1 * observation["rate_mbps"][0, 0] - 7, 0])
    assert reward == info["rewards"].mean()


def test_each_handover_and_failure_is_paid_for_once() -> None:
    free, _ = play(hosim.HandoverEnv(CITY, FEW, price_mbit=0), 1)
    priced, info = play(hosim.HandoverEnv(CITY, FEW, price_mbit=5), 1)
    assert info["summary"]["failures"] > 0
    changes = info["summary"]["handovers"] + info["summary"]["failures"]
    assert sum(free) - sum(priced) == pytest.approx(changes)  # 5 Mbit over 5 UEs


def test_shapes_hold_when_the_number_of_ues_is_random() -> None:
    crowd = "for i = 1, math.random(20) do ue {} end"
    env = pair(crowd)
    counts = {play(env, seed)[1]["summary"]["ues"] for seed in range(4)}
    assert len(counts) > 1
    with pytest.raises(hosim.HosimError, match="max_ues"):
        pair(crowd, max_ues=1).reset(seed=1)


@pytest.mark.parametrize(
    "more", ["handover { report_delay_ms = 2000 }", "ue {} handover { kind = 'conditional' }"]
)
def test_an_unusual_episode_reaches_its_end(more: str) -> None:
    assert play(pair(more), 1)[1]["summary"]["status"] == "complete"


def test_a_trace_gets_each_episode_and_closing_leaves_nothing_else() -> None:
    env = pair(trace="kept.db")
    play(env, 1)
    play(env, 1)
    env.reset(seed=2)
    env.close()
    assert not list(Path(tempfile.gettempdir()).iterdir())
    assert hosim.Trace("kept.db")["runs"]["status"].tolist() == ["complete"] * 2 + ["interrupted"]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.array([0]))


def test_errors_are_in_hosims_words() -> None:
    with pytest.raises(hosim.HosimError, match=r"pair\.lua:8: .*did you mean"):
        pair("cell { xm = 1 }")
    with pytest.raises(hosim.HosimError, match="broken on purpose"):
        play(pair("at(0.5, function() error('broken on purpose') end)"), 1)


@pytest.mark.parametrize("action", [[-1], [5], [0.5], [0, 0], [[0]], 0])
def test_a_bad_action_is_refused_and_the_episode_goes_on(action: Any) -> None:
    env = pair(max_ues=1)
    env.reset()
    with pytest.raises(ValueError, match="1 whole numbers from 0 to 4"):
        env.step(action)
    assert env.step(np.array([0]))[4]["t_s"] == 0.1


def test_environments_run_side_by_side_into_one_trace() -> None:
    pair()
    envs = gymnasium.make_vec("hosim/Handover-v0", 2, "sync", scenario="pair.lua", trace="t.db")
    envs.reset(seed=5)
    for _ in range(11):
        *_, ended, info = envs.step(np.zeros((2, 1), int))
    envs.close()
    assert np.all(ended) and info["summary"]["seed"].tolist() == [5, 6]
