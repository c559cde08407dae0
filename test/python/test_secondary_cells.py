from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import hosim
from hosim.features import FEATURES

# By strength, the neighbours are 5 and 6 of the SCG, 3 and 4 of the aggregated carrier, and 2.
THREE_CARRIERS = """
local low, high = carrier {}, carrier { freq_mhz = 2600 }
local nr = carrier { rat = "nr", freq_mhz = 3500, bandwidth_mhz = 100 }
for _, each in ipairs { { low, -80 }, { low, -100 }, { high, -85 }, { high, -86 },
                        { nr, -70 }, { nr, -71 } } do
  cell { carrier = each[1], levels = { { 0, each[2] } } }
end
ue {}
carrier_aggregation { carriers = { high } }
dual_connectivity { carriers = { nr } }
measurement { period_ms = 500, sample_ms = 100, gaps = false }
handover { timing = "budget" }
link_failure { lose_signalling = false }
simulation { duration_s = 5 }
"""
BEAMS = """
cell { z_m = 1.5, azimuth_deg = 0, antenna = antenna.beams {} }
ue { x_m = -10, y_m = 100 }
simulation { duration_s = 1 }
"""


def make(scenario: str, **arguments: Any) -> hosim.HandoverEnv:
    Path("s.lua").write_text(scenario)
    return hosim.HandoverEnv("s.lua", **arguments)


def test_an_agent_adds_changes_and_releases_secondary_cells() -> None:
    rules = {"carrier_aggregation.rules": False, "dual_connectivity.rules": False}
    env = make(
        THREE_CARRIERS, overrides=rules, features=list(FEATURES), neighbours=5, secondaries=2
    )
    assert env.reset(seed=1)[0]["cell"].tolist() == [[1, 5, 6, 3, 4, 2, 0, 0]]
    for part, number, cells, roles, kinds in [
        ("add", 5, [0, 0], [0, 0], []),  # it is on the PCell's carrier
        ("add", 4, [4, 0], [3, 0], ["scell_add"]),
        ("add", 2, [6, 4], [2, 3], ["scg_add"]),
        ("add", 3, [6, 3], [2, 3], ["scell_change"]),
        ("add", 1, [5, 3], [2, 3], ["scg_change"]),
        ("release", 2, [5, 0], [2, 0], ["scell_release"]),
        ("release", 1, [0, 0], [0, 0], ["scg_release"]),
    ]:
        observation, reward, _, _, info = env.step({part: np.array([number])})
        assert observation["cell"][0, 6:].tolist() == cells
        assert observation["role"][0, [0, 6, 7]].tolist() == [1, *roles]
        assert [change["kind"] for change in info["secondary_changes"]] == kinds
        assert reward == pytest.approx(0.5 * observation["rate_mbps"][0, [0, 6, 7]].sum())
        assert (observation["rate_mbps"][0, 6:] > 0).tolist() == [cell > 0 for cell in cells]


def test_an_agent_that_only_hands_over_leaves_them_to_the_rules() -> None:
    env = make(THREE_CARRIERS, trace="t.db")
    assert env.reset(seed=1)[0]["cell"].tolist() == [[1, 3, 4, 2, 0]]
    while not env.step(np.array([0]))[3]:
        pass
    assert sorted(hosim.Trace("t.db")["secondary_changes"]["target"]) == [3, 5]


def test_an_agent_chooses_a_beam() -> None:
    env = make(BEAMS, features=["beam", "beams"], beams=9, trace="t.db", level="events")
    observation, _ = env.reset(seed=1)
    assert (observation["beam"][0, 0], observation["beams"][0, 0]) == (4, 8)
    env.step({"beam": np.array([3])})
    while not env.step({"beam": np.array([9])})[3]:  # the cell lacks it, so L1 reports decide
        pass
    switches = hosim.Trace("t.db")["beam_switches"]
    assert switches[["to_beam", "cause"]].to_numpy().tolist() == [[3, "policy"], [4, "report"]]


@pytest.mark.parametrize("scenario", [THREE_CARRIERS, BEAMS], ids=["carriers", "beams"])
def test_any_action_of_the_space_will_do(scenario: str) -> None:
    env = make(scenario + "ue { start_s = 0.6 }", features=list(FEATURES), secondaries=2, beams=9)
    check_env(env)
    assert env.spec and gymnasium.make(env.spec).action_space == env.action_space
    env.reset(seed=1)
    env.action_space.seed(1)
    ended = False
    while not ended:
        observation, _, _, ended, info = env.step(env.action_space.sample())
        assert observation in env.observation_space
    assert info["summary"]["status"] == "complete"


def test_a_part_that_the_action_lacks_is_refused() -> None:
    with make(BEAMS, beams=8) as env:
        env.reset(seed=1)
        with pytest.raises(ValueError, match="parts are target, beam, not add"):
            env.step({"add": np.array([1])})
        with pytest.raises(ValueError, match="beam is 1 whole numbers from 0 to 8"):
            env.step({"beam": np.array([9])})
