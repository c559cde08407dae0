"""From the protocol's columns to arrays with a row for each UE."""

import math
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
    """Features of one shape, converted together since numpy's cost here is by the call.

    Its `columns` are those of the features, and then any others that are `needed`.
    """

    def __init__(self, names: Sequence[str], needed: Sequence[str], shape: tuple[int, ...]) -> None:
        features = [FEATURES[name] for name in names]
        self._names = names
        self.columns = list(dict.fromkeys([*(feature.column for feature in features), *needed]))
        self.spaces = {
            name: spaces.Box(feature.low, feature.high, shape)
            for name, feature in zip(names, features, strict=True)
        }
        numbers = np.array([feature[1:] for feature in features]).reshape(-1, 4).T
        self._unit, self._low, self._high, blank = numbers[..., np.newaxis]
        self._blank = blank.repeat(math.prod(shape), 1).astype(np.float32).reshape(-1, *shape)
        self._everyone = list(range(1, shape[0] + 1))

    def read(self, ues: list[int], columns: NDArray[np.float64]) -> Observation:
        """Each of `columns` has the values for those UEs in turn."""
        if not self._names:
            return {}
        values = columns[: len(self._names)] * self._unit
        np.minimum(np.maximum(values, self._low, out=values), self._high, out=values)
        values = values.reshape(len(self._names), len(ues), *self._blank.shape[2:])
        if ues == self._everyone:
            arrays = values.astype(np.float32)
        else:
            arrays = self._blank.copy()
            arrays[:, np.array(ues, int) - 1] = values
        return dict(zip(self._names, arrays, strict=True))


class Reader:
    """Knows which columns to ask for, and so where each lies among a step's numbers."""

    def __init__(
        self, features: Sequence[str], needed: Sequence[str], rows: int, width: int
    ) -> None:
        self._of_cell = Block([name for name in OF_CELL if name in features], needed, (rows, width))
        self._of_ue = Block([name for name in OF_UE if name in features], ["ue"], (rows,))
        self._needed = {name: self._of_cell.columns.index(name) for name in needed}
        self._width = width
        self.columns = self._of_cell.columns + self._of_ue.columns
        self.space = spaces.Dict({**self._of_cell.spaces, **self._of_ue.spaces})

    def unpack(self, message: Message) -> Message:
        """Adds the list `ue`, and each `needed` column as an array with a row for each report."""
        numbers, reports = message["numbers"], message.get("reports", 0)
        count = len(self._of_cell.columns)
        size = count * reports * self._width
        message["of_cell"] = numbers[:size].reshape(count, reports * self._width)
        message["of_ue"] = numbers[size:].reshape(len(self._of_ue.columns), reports)
        message["ue"] = message["of_ue"][-1].astype(int).tolist()
        for name, place in self._needed.items():
            message[name] = message["of_cell"][place].reshape(reports, self._width)
        return message

    def observe(self, message: Message) -> Observation:
        """Of a message that has been unpacked."""
        observation = self._of_cell.read(message["ue"], message["of_cell"])
        return observation | self._of_ue.read(message["ue"], message["of_ue"])
