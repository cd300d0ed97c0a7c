import socket
import subprocess
import time
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, folder):
    """The command's process, once it listens on this loopback port."""
    with subprocess.Popen(command, cwd=folder) as process:
        try:
            for _ in range(300):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield process
        finally:
            process.kill()
