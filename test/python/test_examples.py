import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import hosim


def test_the_manuals_examples_run() -> None:
    blocks = re.findall(r"```python\n(.*?)```", Path("doc/python.md").read_text(), re.DOTALL)
    assert len(blocks) >= 2
    for block in blocks:
        exec(block, {})


def test_the_example_agent_learns_to_match_a3_on_unseen_seeds() -> None:
    learn = [sys.executable, "tools/python/examples/learn.py", "scenarios/city.lua", "learned.db"]
    subprocess.run(learn, check=True)
    net = "mean_rate_mbps - 20 * (handovers + failures) / ue_seconds AS net"
    table = hosim.command("compare", "learned.db", net, "handovers", "--baseline=a3", "--json")
    (agent,) = (row for row in json.loads(table) if row["policy"] == "remote")
    assert agent["net_diff_n"] == 20
    assert agent["net_diff_low"] > -0.01 * agent["net"] and agent["handovers_diff_high"] < 0


def test_the_package_has_the_programs_version() -> None:
    project = tomllib.loads(Path("tools/python/pyproject.toml").read_text())["project"]
    assert hosim.command("--version").split() == ["hosim", project["version"]]
