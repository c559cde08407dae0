"""Usage: environment.py SCENARIO

Prints the steps a second of the Gymnasium environment with 30 UEs, over whole episodes with their
resets: by the wall clock, and by the CPU time of Python and hosim together.
"""

import resource
import sys
import time

import numpy as np

import hosim
from hosim.actions import Action
from hosim.features import FEATURES, Observation

UES, TRIES = 30, 5


def cpu_s() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def act(agent: str, observation: Observation, random: np.random.Generator) -> Action:
    if agent == "random":
        return random.integers(observation["rsrp_dbm"].shape[1], size=UES)
    rsrp_dbm = observation["rsrp_dbm"]
    return (rsrp_dbm[:, 1] > rsrp_dbm[:, 0] + 3).astype(int)


def episode(env: hosim.HandoverEnv, agent: str) -> tuple[float, float]:
    random = np.random.default_rng(1)
    began_s, began_cpu_s, steps, ended = time.perf_counter(), cpu_s(), 0, False
    observation, _ = env.reset(seed=1)
    while not ended:
        observation, _, _, ended, _ = env.step(act(agent, observation, random))
        steps += 1
    return steps / (time.perf_counter() - began_s), steps / (cpu_s() - began_cpu_s)


def main() -> None:
    scenario, overrides = sys.argv[1], {"cars": UES, "walkers": 0, "simulation.duration_s": 200}
    usual = hosim.HandoverEnv(scenario, overrides)
    whole = hosim.HandoverEnv(scenario, overrides, features=list(FEATURES), neighbours=8)
    print(f"{'agent, observation':22} {'wall clock':>12} {'CPU':>12} {'target':>9}")
    for agent, features, env in (
        ("margin", "default", usual),
        ("random", "default", usual),
        ("margin", "largest", whole),
    ):
        wall, cpu = np.max([episode(env, agent) for _ in range(TRIES)], axis=0)
        target = 5000 if env is usual else "-"
        print(f"{agent + ', ' + features:22} {wall:12.0f} {cpu:12.0f} {target:>9}")


if __name__ == "__main__":
    main()
