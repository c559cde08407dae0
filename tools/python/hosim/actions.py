"""From an agent's action to the protocol's answer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from hosim.episode import Message

Numbers = NDArray[np.integer[Any]]
Action = Numbers | Mapping[str, Numbers]
Choices = dict[str, list[int]]


class Actions:
    """Each part of an action has a number for each UE.

    `target` and `add` are a neighbour's column, `release` counts the UE's secondary cells from 1,
    and `beam` is a beam of its PCell. 0 chooses nothing, and so does a number that stands for
    nothing, so that an agent may explore the whole space. `target` alone needs no dictionary.
    """

    def __init__(self, rows: int, neighbours: int, secondaries: int, beams: int) -> None:
        self._rows, self._neighbours = rows, neighbours
        self._most = {"target": neighbours}
        if secondaries:
            self._most |= {"add": neighbours, "release": secondaries}
        if beams:
            self._most["beam"] = beams
        self.columns = ["cell", "beams"] if beams else ["cell"]
        parts: dict[str, spaces.Space[Any]] = {
            name: spaces.MultiDiscrete(np.full(rows, 1 + most)) for name, most in self._most.items()
        }
        self.space: spaces.Space[Any] = spaces.Dict(parts) if len(parts) > 1 else parts["target"]

    def check(self, action: Action) -> Choices:
        """A part that is left out is left as it is."""
        choices = {"target": [0] * self._rows}
        for name, part in (action if isinstance(action, Mapping) else {"target": action}).items():
            if name not in self._most:
                raise ValueError(f"this action's parts are {', '.join(self._most)}, not {name}")
            numbers, most = np.asarray(part), self._most[name]
            choices[name] = numbers.tolist()
            whole = numbers.shape == (self._rows,) and numbers.dtype.kind in "iu"
            if not whole or min(choices[name]) < 0 or max(choices[name]) > most:
                raise ValueError(
                    f"an action's {name} is {self._rows} whole numbers from 0 to {most}"
                )
        return choices

    def answer(self, choices: Choices, hello: Message, step: Message) -> Message:
        def cells(part: str, first: int = 0) -> list[int]:
            columns, listed = choices[part], step["cell"]
            return [
                columns[ue - 1] and int(listed[report, first + columns[ue - 1]])
                for report, ue in enumerate(step["ue"])
            ]

        answer = {"step": step["step"], "targets": cells("target")}
        for part, first in (("add", 0), ("release", self._neighbours)):
            if part in choices:
                answer[part] = [
                    (ue, cell)
                    for ue, cell in zip(step["ue"], cells(part, first), strict=True)
                    if cell and hello["cells"][cell - 1].keys() & {"scg_only", "aggregated"}
                ]
        if "beam" in choices:
            answer["set_beam"] = [
                (ue, choices["beam"][ue - 1] if choices["beam"][ue - 1] <= beams else 0)
                for ue, beams in zip(step["ue"], step["beams"][:, 0].tolist(), strict=True)
            ]
        return answer
