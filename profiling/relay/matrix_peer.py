"""Gives Synapse the work of room_phase.cpp: 100 members of one room all post, and each gets every post.

It has one core, like Sotto, with SQLite and without TLS, federation, presence or rate limits.
"""

import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from peers import START_SECONDS, PeerError, confine

MEMBERS = 100
POSTS_EACH = 3
POST_TYPE = "m.room.encrypted"
BODY_SIZE = 256
PATIENCE_SECONDS = 300


class Member:
    def __init__(self, port: int, name: str) -> None:
        self.port = port
        self.token = self.since = ""
        account = {"username": name, "password": secrets.token_hex(), "auth": {"type": "m.login.dummy"}}
        self.token = self.call(self.connect(), "POST", "register", account)["access_token"]

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)

    def call(self, connection: HTTPConnection, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        connection.request(method, f"/_matrix/client/v3/{path}", None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise PeerError(f"Synapse refused {path}: {answer}")
        return answer

    def sync(self, connection: HTTPConnection) -> int:
        """Waits for news, and gives how many posts came."""
        wanted = {"room": {"timeline": {"limit": MEMBERS * POSTS_EACH}, "state": {"lazy_load_members": True}}}
        query = {"filter": json.dumps(wanted), "timeout": 10_000} | ({"since": self.since} if self.since else {})
        answer = self.call(connection, "GET", f"sync?{urlencode(query)}")
        self.since = answer["next_batch"]
        rooms = answer.get("rooms", {}).get("join", {}).values()
        return sum(event["type"] == POST_TYPE for room in rooms for event in room["timeline"]["events"])

    def post(self, room: str) -> None:
        connection = self.connect()
        content = {"algorithm": "m.megolm.v1.aes-sha2", "ciphertext": "x" * BODY_SIZE}
        for number in range(POSTS_EACH):
            self.call(connection, "PUT", f"rooms/{room}/send/{POST_TYPE}/{number}", content)

    def read_all(self) -> None:
        connection = self.connect()
        deadline = time.monotonic() + PATIENCE_SECONDS
        missing = MEMBERS * POSTS_EACH
        while missing > 0:
            if time.monotonic() > deadline:
                raise PeerError("a post never arrived through Synapse.")
            missing -= self.sync(connection)


def settings(port: int) -> dict[str, object]:
    unlimited = {"per_second": 100_000, "burst_count": 100_000}
    listener = {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
    return {
        "server_name": "localhost",
        "listeners": [listener],
        "database": {"name": "sqlite3", "args": {"database": "synapse.db"}},
        "signing_key": f"ed25519 a_key {secrets.token_hex(22)[:43]}",
        "macaroon_secret_key": secrets.token_hex(),
        "log_config": "log.json",
        "report_stats": False,
        "trusted_key_servers": [],
        "federation_domain_whitelist": [],
        "presence": {"enabled": False},
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "bcrypt_rounds": 4,
        "filter_timeline_limit": -1,
        "rc_joins": {"local": unlimited},
    } | dict.fromkeys(("rc_message", "rc_registration", "rc_joins_per_room"), unlimited)


def await_port(port: int, process: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise PeerError("Synapse did not start.")


def deliveries_per_second(port: int) -> float:
    members = [Member(port, f"member{number}") for number in range(MEMBERS)]
    room = quote(members[0].call(members[0].connect(), "POST", "createRoom", {"preset": "public_chat"})["room_id"])
    for member in members:
        member.call(member.connect(), "POST", f"rooms/{room}/join", {})
    for member in members:
        member.sync(member.connect())
    with ThreadPoolExecutor(2 * MEMBERS) as threads:
        start = time.monotonic()
        work = [threads.submit(member.read_all) for member in members]
        work += [threads.submit(member.post, room) for member in members]
        for each in work:
            each.result()
        return MEMBERS * MEMBERS * POSTS_EACH / (time.monotonic() - start)


def measure(python: Path) -> dict[str, float]:
    if not python.exists():
        raise PeerError("Synapse is missing. Run profiling/fetch-peers synapse.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port: int = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "synapse.json").write_text(json.dumps(settings(port)))
        Path(folder, "log.json").write_text(json.dumps({"version": 1, "root": {"level": "ERROR"}}))
        command = [str(python.absolute()), "-m", "synapse.app.homeserver", "--config-path", "synapse.json"]
        process = subprocess.Popen(command, cwd=folder, env={"PATH": os.defpath}, preexec_fn=lambda: confine(True))
        try:
            await_port(port, process)
            return {"room.deliveries_per_s": deliveries_per_second(port)}
        finally:
            process.kill()
            process.wait()
