import os
from pathlib import Path

import pytest

import hosim

HIGHWAY = "scenarios/highway.lua"


def test_a_run_is_read_into_frames_and_leaves_no_file() -> None:
    before = os.listdir()
    run = hosim.run(HIGHWAY, {"simulation.duration_s": 10}, speed_kmh=36, seed=3, policy="none")
    assert run["ues"]["distance_m"].tolist() == pytest.approx([100])
    assert run["summary"][["policy", "seed"]].values.tolist() == [["none", 3]]
    assert run.query("SELECT x_m FROM samples WHERE t_ms = :t", t=1000)["x_m"].tolist() == [10]
    assert os.listdir() == before


def test_a_run_shows_only_itself_in_a_shared_trace() -> None:
    path = Path("-a b?#%.db")
    for seed in (1, 2, 1):
        with hosim.run(HIGHWAY, {"handover.forwarding": False}, seed=seed, trace=path) as run:
            assert run["summary"]["seed"].tolist() == [seed]
            assert all(set(run[name]["run"]) <= {seed} for name in run.tables)
    with hosim.Trace(path) as trace:
        assert trace["summary"]["seed"].tolist() == [1, 2]
        with pytest.raises(KeyError, match="handovers"):
            trace["handover"]
    with pytest.raises(hosim.HosimError, match="has no run 3"):
        hosim.Trace(path, run=3)


def test_errors_are_in_hosims_words() -> None:
    with pytest.raises(hosim.HosimError, match='did you mean "speed_kmh"'):
        hosim.run(HIGHWAY, speed_kph=3)


def test_what_is_no_trace_is_refused_and_left_alone() -> None:
    Path("empty.db").touch()
    for path in ("absent.db", "empty.db", HIGHWAY):
        with pytest.raises(hosim.HosimError, match=path):
            hosim.Trace(path)
    assert not Path("absent.db").exists()


def test_a_missing_program_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", "")
    with pytest.raises(hosim.HosimError, match="not on the PATH"):
        hosim.run(HIGHWAY)


def test_a_sweep_and_a_tuning_take_lists() -> None:
    axes = {"policy.a3.ttt_ms": [40, 5120]}
    with hosim.sweep(HIGHWAY, axes, "study.db", seeds=2) as trace:
        assert len(trace["summary"]) == 4
    best = hosim.tune(HIGHWAY, axes, "study.db", minimise="handovers", seeds=1, fresh_seeds=2)
    assert best == {"policy.a3.ttt_ms": "5120"}
