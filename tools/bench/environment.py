"""Usage: environment.py SCENARIO

Times the Gymnasium environment with 30 UEs, over whole episodes with their resets, and prints
tab-separated rows. The yardstick is `hosim run` of the same scenario under the built-in `a3`.
"""

import contextlib
import io
import resource
import sys
import tempfile
import time
from collections.abc import Callable

import hosim
from hosim.actions import Action
from hosim.features import FEATURES, Observation

UES, TRIES, MARGIN_DB = 30, 5, 3
SCENE = {"cars": UES, "walkers": 0, "simulation.duration_s": 200}


def cpu_s() -> float:
    """Of Python and hosim together."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least_seconds(work: Callable[[], object]) -> tuple[float, float]:
    """By the wall clock, and of CPU time."""
    times = []
    for _ in range(TRIES):
        began_s, began_cpu_s = time.perf_counter(), cpu_s()
        work()
        times.append((time.perf_counter() - began_s, cpu_s() - began_cpu_s))
    return min(wall for wall, _ in times), min(cpu for _, cpu in times)


def act(observation: Observation) -> Action:
    rsrp_dbm = observation["rsrp_dbm"]
    return (rsrp_dbm[:, 1] > rsrp_dbm[:, 0] + MARGIN_DB).astype(int)


def episode(env: hosim.HandoverEnv) -> int:
    """Returns its steps."""
    observation, _ = env.reset(seed=1)
    steps, ended = 0, False
    while not ended:
        observation, _, _, ended, _ = env.step(act(observation))
        steps += 1
    return steps


def built_in(scenario: str) -> None:
    settings = [f"{name}={value}" for name, value in SCENE.items()]
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        options = ["--trace=summary", "--threads=1", f"--output={folder}/trace.db"]
        hosim.command("run", scenario, "--policy=a3", *settings, *options)


def report(name: str, env: hosim.HandoverEnv, yardstick_s: float) -> None:
    steps = episode(env)
    wall_s, used_s = least_seconds(lambda: episode(env))
    print(f"{name}\t{steps / wall_s:.0f}\t{steps / used_s:.0f}\t{wall_s / yardstick_s:.1f}")


def main() -> None:
    scenario = sys.argv[1]
    yardstick_s, _ = least_seconds(lambda: built_in(scenario))
    usual = hosim.HandoverEnv(scenario, SCENE)
    largest = hosim.HandoverEnv(scenario, SCENE, features=list(FEATURES), neighbours=8)
    print("Observation\tSteps a second\tSteps a CPU second\tTime against a3")
    report("Default: 4 features, 4 neighbours", usual, yardstick_s)
    report(f"Largest: {len(FEATURES)} features, 8 neighbours", largest, yardstick_s)


if __name__ == "__main__":
    main()
