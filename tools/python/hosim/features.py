"""From the protocol's columns to arrays with a row for each UE."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from hosim.episode import Message

Observation = dict[str, NDArray[np.float32]]


class Feature(NamedTuple):
    column: str
    unit: float
    low: float
    high: float
    blank: float = 0


OF_CELL = {
    "cell": Feature("cell", 1, 0, 1e5),
    "rsrp_dbm": Feature("rsrp_cdbm", 0.01, -200, 100, blank=-200),
    "rsrq_db": Feature("rsrq_cdb", 0.01, -100, 100, blank=-100),
    "sinr_db": Feature("sinr_cdb", 0.01, -100, 200, blank=-100),
    "load": Feature("load_permille", 0.001, 0, 1),
    "served": Feature("served", 1, 0, 1e6),
    "rate_mbps": Feature("rate_kbps", 0.001, 0, 1e6),
    "role": Feature("role", 1, 0, 4),
    "beam": Feature("beam", 1, 0, 1e4),
    "beams": Feature("beams", 1, 0, 1e4),
}
OF_UE = {
    **{f"{axis}_m": Feature(f"{axis}_cm", 0.01, -1e8, 1e8) for axis in "xyz"},
    **{f"v{axis}_mps": Feature(f"v{axis}_cmps", 0.01, -1e5, 1e5) for axis in "xyz"},
}
FEATURES = OF_CELL | OF_UE


class Block:
    """Features of one shape, converted together since numpy's cost here is by the call."""

    def __init__(self, names: Sequence[str], shape: tuple[int, ...]) -> None:
        features = [FEATURES[name] for name in names]
        self._names, self.columns = names, [feature.column for feature in features]
        self.spaces = {
            name: spaces.Box(feature.low, feature.high, shape)
            for name, feature in zip(names, features, strict=True)
        }
        numbers = np.array([feature[1:] for feature in features]).T
        self._unit, self._low, self._high, blank = numbers.reshape(4, -1, *[1] * len(shape))
        self._blank = (blank + np.zeros(shape)).astype(np.float32)
        self._sent_shape = (len(names), -1, *shape[1:])

    def read(self, message: Message) -> Observation:
        arrays = self._blank.copy()
        if "ue" in message:
            packing = struct.Struct(f"{len(message[self.columns[0]])}q")  # faster than np.array
            packed = b"".join([packing.pack(*message[column]) for column in self.columns])
            values = np.frombuffer(packed, np.int64).reshape(self._sent_shape) * self._unit
            rows = np.array(message["ue"]) - 1
            arrays[:, rows] = np.minimum(np.maximum(values, self._low), self._high)
        return {name: arrays[i] for i, name in enumerate(self._names)}
