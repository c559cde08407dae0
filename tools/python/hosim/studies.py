"""Sweeps, tuning and replays. Each adds its runs to the file `trace`."""

from collections.abc import Mapping, Sequence

from hosim.program import Path, Value, command, spell
from hosim.trace import Trace

Values = Value | Sequence[Value]


def spell_all(values: Values) -> str:
    return (
        ",".join(map(spell, values))
        if isinstance(values, Sequence) and not isinstance(values, str)
        else spell(values)
    )


def study(
    name: str, subject: Path, settings: Mapping[str, Values], options: Mapping[str, Values]
) -> str:
    flags = (
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={spell_all(value)}")
        for key, value in options.items()
    )
    return command(
        name,
        *flags,
        "--",
        subject,
        *(f"{key}={spell_all(value)}" for key, value in settings.items()),
    )


def sweep(scenario: Path, axes: Mapping[str, Values], trace: Path, **options: Values) -> Trace:
    """Runs every combination of the axes' values. Options are the command's, as `seeds=10`."""
    study("sweep", scenario, axes, {**options, "output": trace})
    return Trace(trace)


def tune(
    scenario: Path, ranges: Mapping[str, Values], trace: Path, **options: Values
) -> dict[str, str]:
    """Returns the best setting. A range is "LOW:HIGH"; an option is as `minimise="failures"`."""
    printed = study("tune", scenario, ranges, {**options, "output": trace, "arguments": True})
    return dict(line.split("=", 1) for line in printed.splitlines())


def replay(log: Path, overrides: Mapping[str, Value], trace: Path, **options: Values) -> Trace:
    """Runs policies on a drive or flight log, beside what was logged."""
    study("replay", log, overrides, {**options, "output": trace})
    return Trace(trace)
