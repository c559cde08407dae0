from pathlib import Path

import numpy as np
import pytest

import hosim

PAIR = """
cell { levels = { { 0, -80 } } }
cell { levels = { { 0, -90 } } }
ue { traffic = traffic.full_buffer {} }
measurement { period_ms = 500, sample_ms = 100 }
simulation { duration_s = 5 }
"""


def test_an_agent_reads_loads_and_sets_offsets() -> None:
    Path("s.lua").write_text(PAIR)
    env = hosim.HandoverEnv("s.lua", loads=True, trace="t.db")
    env.reset(seed=1)
    for cell, neighbour, db in [(1, 1, 0), (1, 3, 0), (1, 2, float("nan"))]:
        with pytest.raises(ValueError, match="an offset is"):
            env.set_offset(cell, neighbour, db)
    env.set_offset(1, 2, 2.5)
    ended = False
    while not ended:
        _, _, _, ended, info = env.step(np.array([0]))
        if info["t_s"] == 4:
            loads = info["load"].tolist(), info["served"].tolist()
    assert loads == (pytest.approx([1, 0], abs=0.05), [1, 0])
    with hosim.Trace("t.db") as trace:
        rows = trace["offsets"][["cell", "neighbour", "offset_db"]]
    assert rows.to_numpy().tolist() == [[1, 2, 2.5]]
