"""Runs Linux programs for tests that run under Wine, where windows/on_linux.cpp stands in for each.

The stand-in sends s (the secret), a (each argument), v (each variable) and r (run, in this folder); then i (input,
empty at its end) and t (terminate). It gets o (output), e (errors) and x (the exit code). If it goes, the program is
killed.
"""

import hmac
import os
import queue
import re
import secrets
import socketserver
import struct
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

# Wine's drive Z: is the root.
DRIVE = re.compile(rb"\bZ:(?=/)")
PASSED_ON = (b"SOTTO_", b"PULSE_", b"LC_", b"LANG", b"ALL_PROXY", b"no_proxy")
SECRET = secrets.token_hex()


class Session(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def frames(self) -> Iterator[tuple[bytes, bytes]]:
        with suppress(ConnectionError):
            while len(header := self.rfile.read(5)) == 5:
                yield header[:1], self.rfile.read(struct.unpack("<I", header[1:])[0])

    def reply(self, kind: bytes, content: bytes) -> None:
        with self.sending, suppress(OSError, ValueError):
            self.wfile.write(kind + struct.pack("<I", len(content)) + content)

    def relay(self, kind: bytes, stream: IO[bytes]) -> None:
        while content := stream.read(1 << 16):
            self.reply(kind, content)

    def report(self, program: "subprocess.Popen[bytes]") -> None:
        assert program.stdout and program.stderr
        errors = threading.Thread(target=self.relay, args=(b"e", program.stderr))
        errors.start()
        self.relay(b"o", program.stdout)
        errors.join()
        self.reply(b"x", b"%d" % program.wait())

    def start(self, frames: Iterator[tuple[bytes, bytes]]) -> "subprocess.Popen[bytes] | None":
        arguments = []
        environment = {name: value for name, value in os.environb.items() if not name.startswith(PASSED_ON)}
        for kind, content in frames:
            content = DRIVE.sub(b"", content)
            if kind == b"a":
                arguments.append(content)
            elif kind == b"v" and content.startswith(PASSED_ON):
                name, _, environment[name] = content.partition(b"=")
            elif kind == b"r":
                pipe = subprocess.PIPE
                return subprocess.Popen(arguments, 0, None, pipe, pipe, pipe, cwd=content, env=environment)
        return None

    def handle(self) -> None:
        self.sending = threading.Lock()
        frames = self.frames()
        if not hmac.compare_digest(next(frames, (b"", b""))[1], SECRET.encode()) or not (program := self.start(frames)):
            return
        unread: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=feed, args=(unread, program.stdin), daemon=True).start()
        threading.Thread(target=self.report, args=(program,), daemon=True).start()
        for kind, content in frames:
            if kind == b"t":
                program.terminate()
            else:
                unread.put(content)
        program.kill()
        unread.put(b"")


def feed(unread: "queue.SimpleQueue[bytes]", stream: IO[bytes]) -> None:
    with suppress(BrokenPipeError), stream:
        while content := unread.get():
            stream.write(content)


@contextmanager
def serving() -> Iterator[None]:
    """Meanwhile, this process's environment tells the stand-ins where to call."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Session) as server:
        server.daemon_threads = True
        os.environ.update(HOST_PORT=str(server.server_address[1]), HOST_SECRET=SECRET)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
