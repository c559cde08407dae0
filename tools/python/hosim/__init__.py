"""The hosim program from Python: runs as pandas frames, and a Gymnasium environment."""

from importlib.util import find_spec

from hosim.program import HosimError, command
from hosim.studies import replay, sweep, tune
from hosim.trace import Trace, run

# Debian 12 has neither of these, and only the environment needs them.
if find_spec("gymnasium") and find_spec("orjson"):
    from hosim.environment import HandoverEnv
else:

    def HandoverEnv(*arguments: object, **keywords: object) -> None:  # type: ignore[no-redef]
        raise ModuleNotFoundError(
            "the environment needs two packages: pip install gymnasium orjson"
        )


__all__ = ["HandoverEnv", "HosimError", "Trace", "command", "replay", "run", "sweep", "tune"]
