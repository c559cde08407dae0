"""The hosim program from Python: runs as pandas frames, and a Gymnasium environment."""

from hosim.environment import HandoverEnv
from hosim.program import HosimError, command
from hosim.studies import replay, sweep, tune
from hosim.trace import Trace, run

__all__ = ["HandoverEnv", "HosimError", "Trace", "command", "replay", "run", "sweep", "tune"]
