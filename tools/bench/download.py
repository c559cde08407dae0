"""The two ends of a download under `hosim emulate`.

The client prints its longest wait between reads, in ms.
"""

import os
import socket
import sys
import time


def serve() -> None:
    listener = socket.create_server(("", 5000))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_CONGESTION, b"cubic")
    connection, _ = listener.accept()
    try:
        while True:
            connection.sendall(bytes(1 << 16))
    except ConnectionError:
        pass


def fetch(seconds: float, after_s: float) -> None:
    connection = socket.create_connection((os.environ["HOSIM_SERVER"], 5000))
    start = last = time.monotonic()
    longest = 0.0
    while last < start + seconds and connection.recv(1 << 20):
        now = time.monotonic()
        if now > start + after_s:
            longest = max(longest, now - last)
        last = now
    print(f"stall {1000 * longest:.0f}")


if len(sys.argv) > 1:
    fetch(*map(float, sys.argv[1:]))
else:
    serve()
