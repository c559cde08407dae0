"""One run of hosim under `policy.remote`, from the controller's side."""

import contextlib
import dataclasses
import os
import pathlib
import socket
import subprocess
import tempfile
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from hosim.program import Path, Plugins, Value, failure, program, run_arguments, run_number
from hosim.trace import Trace

Message = dict[str, Any]

VERSION = 1
GLANCE_S = 0.02


def hang_up(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()


@dataclasses.dataclass(frozen=True)
class Setting:
    """What an environment's episodes share. Its paths stay relative to where it was made."""

    scenario: Path
    overrides: Mapping[str, Value]
    plugins: Plugins
    folder: str = dataclasses.field(default_factory=os.getcwd)


class Episode:
    """Its process and folder go when it is closed or collected, or Python exits."""

    def __init__(
        self, setting: Setting, seed: int, trace: Path | None = None, level: str = "summary"
    ) -> None:
        self._stack = contextlib.ExitStack()
        self.close = weakref.finalize(self, self._stack.close)
        try:
            folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="hosim-"))
            self._folder = pathlib.Path(folder)
            self._trace = os.path.join(setting.folder, trace or self._folder / "trace.db")
            options: dict[str, Value] = {"seed": seed, "trace": level, "output": self._trace}
            options |= {"policy": "remote", "threads": 1}
            arguments = run_arguments(
                setting.scenario, setting.overrides, setting.plugins, **options
            )
            self._start(arguments, setting.folder)
            self.hello = self._receive()
        except BaseException:
            self.close()
            raise

    def _start(self, arguments: list[str], cwd: str) -> None:
        address = str(self._folder / "socket")
        with (
            socket.socket(socket.AF_UNIX) as listener,
            open(self._folder / "out", "wb") as out,
            open(self._folder / "errors", "wb") as errors,
        ):
            listener.bind(address)
            listener.listen()
            listener.settimeout(GLANCE_S)
            # In a session of its own, so that Ctrl-C is for the Python program to answer.
            self._process = subprocess.Popen(
                [program(), *arguments],
                cwd=cwd,
                env={**os.environ, "HOSIM_CONTROLLER": f"unix:{address}"},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=errors,
                start_new_session=True,
            )
            # Last in, first out: told to stop before the line goes dead, hosim records the run
            # as interrupted and not as failed.
            self._stack.callback(self._process.wait)
            line = self._stack.enter_context(contextlib.ExitStack())
            self._stack.callback(self._process.terminate)
            self._socket = self._accept(listener)
        self._socket.settimeout(None)
        line.callback(hang_up, self._socket)
        self._lines = line.enter_context(self._socket.makefile("rb", buffering=1 << 16))

    def _accept(self, listener: socket.socket) -> socket.socket:
        while self._process.poll() is None:
            with contextlib.suppress(TimeoutError):
                return listener.accept()[0]
        raise self._failure()

    def _failure(self) -> Exception:
        status = self._process.wait()
        return failure(status, (self._folder / "errors").read_text(errors="replace"))

    def _receive(self) -> Message:
        """The binary columns that follow a step's line become its member `numbers`."""
        with contextlib.suppress(ConnectionError):
            line = self._lines.readline()
            if line.endswith(b"\n"):
                message: Message = orjson.loads(line)
                size = message.get("bytes", 0)
                if len(numbers := self._lines.read(size)) == size:
                    message["numbers"] = np.frombuffer(numbers)
                    return message
        raise self._failure()

    def answer(self, answer: Message) -> Message:
        """Returns the next message."""
        try:
            self._socket.sendall(orjson.dumps(answer) + b"\n", socket.MSG_NOSIGNAL)
        except ConnectionError:
            raise self._failure() from None
        return self._receive()

    def summary(self) -> dict[str, Any]:
        """After the end message, the run's row of the view `summary`."""
        if self._process.wait():
            raise self._failure()
        printed = (self._folder / "out").read_text(errors="replace")
        with Trace(self._trace, run_number(printed)) as trace:
            return {str(name): value for name, value in trace["summary"].iloc[0].items()}
