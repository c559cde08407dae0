"""A Gymnasium environment in which one step decides for every UE."""

import contextlib
import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np

from hosim.actions import Action, Actions
from hosim.episode import VERSION, Episode, Message, Setting
from hosim.features import FEATURES, Observation, Reader
from hosim.program import HosimError, Path, Plugins, Value

ID = "hosim/Handover-v0"
FIRST_TRAINING_SEED, SEEDS = 2_000_000_000, 2**31  # as in models/run/run.h
MOST_NEIGHBOURS, MOST_SECONDARIES = 8, 16
MOST_OFFSET_DB = 100
TRIGGERS = '{ { event = "periodic", each_carrier = true, scg_carriers = "%s" } }'


class HandoverEnv(gymnasium.Env[Observation, Action]):
    """An episode is a run of the scenario, and a step a measurement period.

    Row u of each feature is UE u + 1. Its column 0 is the serving cell, and the others are its
    neighbours, strongest first. The action gives each UE a column, so 0 stays. The reward is the
    UEs' mean of the megabits that they could get, less `price_mbit` for each handover or failure.
    `overrides` and `params` are both NAME=VALUE of the command line.

    `secondaries` adds that many columns, for the UE's secondary cells. With it or `beams`, the
    action is a dictionary: see `Actions`. With `loads`, `info` has every cell's `load` and
    `served`.
    """

    def __init__(
        self,
        scenario: Path,
        overrides: Mapping[str, Value] | None = None,
        *,
        plugins: Plugins = (),
        features: Sequence[str] = ("cell", "rsrp_dbm", "sinr_db", "rate_mbps"),
        neighbours: int = 4,
        secondaries: int = 0,
        beams: int = 0,
        loads: bool = False,
        price_mbit: float = 20,
        max_ues: int | None = None,
        trace: Path | None = None,
        level: str = "summary",
        render_mode: None = None,
        **params: Value,
    ) -> None:
        settings = {**(overrides or {}), **params}
        if not features or not set(features) <= FEATURES.keys():
            raise ValueError(f"features must be some of {', '.join(FEATURES)}, not {features}")
        if not 1 <= neighbours <= MOST_NEIGHBOURS:
            raise ValueError(f"neighbours must be from 1 to {MOST_NEIGHBOURS}")
        if not 0 <= secondaries <= MOST_SECONDARIES:
            raise ValueError(f"secondaries must be from 0 to {MOST_SECONDARIES}")
        if beams < 0:
            raise ValueError("beams must be 0 or more")
        if "policy.remote.triggers" in settings:
            raise ValueError("the reward needs a report each period; set measurement.period_ms")

        self._trace, self._level = trace, level
        remote: dict[str, Value] = {
            "policy.remote.timeout_s": 1e9,  # an agent may stop to learn
            "policy.remote.triggers": TRIGGERS % ("also" if secondaries else "no"),
            "policy.remote.in_step": True,  # over the air, each report would be a step of its own
        }
        self._setting = Setting(scenario, remote | settings, plugins)
        self._neighbours, self._secondaries = neighbours, secondaries
        self._price_mbit = price_mbit
        self._rows = self._count_rows() if max_ues is None else max_ues
        self._episode: Episode | None = None
        self.hello: Message = {}
        self._message: Message = {}
        self._loads = loads
        self._offsets: dict[tuple[int, int], float] = {}

        self._actions = Actions(self._rows, neighbours, secondaries, beams)
        self.action_space = self._actions.space
        needed = ["rate_kbps", *self._actions.columns]
        self._reader = Reader(features, needed, self._rows, 1 + neighbours + secondaries)
        self.observation_space = self._reader.space
        run = {"scenario": scenario, "overrides": settings, "trace": trace, "level": level}
        view = {"features": features, "neighbours": neighbours, "max_ues": self._rows}
        view |= {"secondaries": secondaries, "beams": beams, "loads": loads}
        arguments = {**run, **view, "plugins": plugins, "price_mbit": price_mbit}
        self.spec = dataclasses.replace(gymnasium.spec(ID), kwargs=arguments)

    def _count_rows(self) -> int:
        """Where the number of UEs is random, there is room for six deviations of a Poisson's."""
        counts = set()
        for seed in range(FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + 3):
            with contextlib.closing(Episode(self._setting, seed)) as episode:
                counts.add(int(episode.hello["ues"]))
        most = max(counts)
        if not most:
            raise HosimError(f"{self._setting.scenario} has no UE")
        return most if len(counts) == 1 else most + math.ceil(6 * math.sqrt(most))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`seed` is hosim's own. Without it, one is drawn from those kept for training."""
        super().reset(seed=seed)
        self.close()
        if seed is None or seed >= SEEDS:
            seed = int(self.np_random.integers(FIRST_TRAINING_SEED, SEEDS))

        episode = Episode(self._setting, seed, self._trace, self._level)
        self._episode, self.hello = episode, episode.hello
        if self.hello["ues"] > self._rows:
            self.close()
            raise HosimError(f"seed {seed} has {self.hello['ues']} UEs; give a larger max_ues")

        wishes = {"version": VERSION, "columns": self._reader.columns, "binary": True}
        wishes |= {"neighbours": self._neighbours, "secondaries": self._secondaries}
        self._message = self._exchange(episode, wishes | {"loads": self._loads})
        return self._reader.observe(self._message), {"seed": seed, **self._info(self._message)}

    def set_offset(self, cell: int, neighbour: int, db: float) -> None:
        """From the next step on, that cell's UEs add `db` to the neighbour in their conditions."""
        if not self._episode:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset")
        cells = range(1, len(self.hello["cells"]) + 1)
        if cell not in cells or neighbour not in cells or cell == neighbour:
            raise ValueError(f"an offset is for two different cells from 1 to {len(cells)}")
        if not abs(db) <= MOST_OFFSET_DB:
            raise ValueError(f"an offset is from -{MOST_OFFSET_DB} to {MOST_OFFSET_DB} dB")
        self._offsets[int(cell), int(neighbour)] = float(db)

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, message = self._episode, self._message
        if not episode:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset")

        choices = self._actions.check(action)
        if message["type"] == "step":
            answer = self._actions.answer(choices, self.hello, message)
            if self._offsets:
                answer["set_offset"] = [(*pair, db) for pair, db in self._offsets.items()]
                self._offsets.clear()
            message = self._exchange(episode, answer)

        rewards = self._rewards(message)
        info = {**self._info(message), "rewards": np.array(rewards)}
        if self._secondaries:
            info["secondary_changes"] = message["secondary_changes"]
        ended = message["type"] == "end"
        if ended:  # the last observation stands, for an agent to estimate its value
            with contextlib.closing(self):
                info["summary"] = episode.summary()
        else:
            self._message = message
        reward = sum(rewards) / max(self.hello["ues"], 1)
        return self._reader.observe(self._message), reward, False, ended, info

    def close(self) -> None:
        if self._episode:
            self._episode.close()
        self._episode = None
        self._offsets.clear()

    def _info(self, message: Message) -> dict[str, Any]:
        info = {"t_s": message["t_us"] / 1e6}
        if "loads" in message:
            permille, served = np.array(message["loads"]).T
            info |= {"load": permille / 1000, "served": served}
        return info

    def _exchange(self, episode: Episode, answer: Message) -> Message:
        try:
            return self._reader.unpack(episode.answer(answer))
        except BaseException:  # after Ctrl-C too, the two sides would be out of step
            self.close()
            raise

    def _rewards(self, message: Message) -> list[float]:
        rewards = [0.0] * self._rows
        mbit_per_kbps = self.hello["period_ms"] / 1e6
        for column in (0, *range(-self._secondaries, 0)):
            serving_kbps = message["rate_kbps"][:, column].tolist()
            for ue, kbps in zip(message["ue"], serving_kbps, strict=True):
                rewards[ue - 1] += kbps * mbit_per_kbps
        for handover in message["handovers"]:
            rewards[handover["ue"] - 1] -= self._price_mbit * (handover["outcome"] == "success")
        for failure in message["failures"]:
            rewards[failure["ue"] - 1] -= self._price_mbit
        return rewards


gymnasium.register(ID, f"{__name__}:HandoverEnv")
