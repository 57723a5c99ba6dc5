"""Unpacks, configures and runs the XMPP servers that Sotto is compared with."""

import hashlib
import hmac
import json
import os
import resource
import socket
import sqlite3
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

PACKAGES = ["ejabberd", "erlang-p1-sqlite3", "prosody", "lua-dbi-sqlite3"]
LIBRARIES = f"usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
PASSWORD = "benchmark"  # as in xmpp_subject.cpp
START_SECONDS = 60


class PeerError(Exception):
    """A peer could not be fetched or started."""


@dataclass(frozen=True)
class Peer:
    program: str
    archive: bool

    def __str__(self) -> str:
        return f"{self.program}, {'SQLite archive' if self.archive else 'storing nothing'}"


@dataclass(frozen=True)
class Site:
    """Where one run of a peer lives."""

    packages: Path
    folder: Path
    port: int
    users: int

    def find(self, pattern: str) -> Path:
        """Among the unpacked packages, or those that the system already had."""
        for root in (self.packages, Path("/")):
            for path in sorted(root.glob(pattern)):
                return path
        raise PeerError(f"{pattern} is missing. Delete {self.packages.parent} and try again.")

    def search_path(self, separator: str, *patterns: str) -> str:
        return separator.join(str(root / pattern) for root in (self.packages, Path("/")) for pattern in patterns)


def unpack(folder: Path) -> Path:
    """Fetches what the system lacks, once. Runs no package's scripts, and needs no root."""
    root = folder / "root"
    if not root.exists():
        (folder / "partial").mkdir(parents=True, exist_ok=True)
        options = ["-qq", "--download-only", "--no-install-recommends", "-oDebug::NoLocking=1"]
        subprocess.run(["apt-get", "install", *options, f"-oDir::Cache::archives={folder}", *PACKAGES], check=True)
        (folder / "unpacking").mkdir(exist_ok=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, folder / "unpacking"], check=True)
        (folder / "unpacking").rename(root)
    return root


def make_certificate(folder: Path) -> None:
    """ECDSA P-256, like Sotto's."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-keyout", "key.pem"]
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    command = ["openssl", "req", "-x509", *key, *names, "-out", "cert.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def make_archive(folder: Path, schema: str) -> None:
    with closing(sqlite3.connect(folder / "archive.db")) as database:
        database.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {schema}; COMMIT;")


def prepare_ejabberd(site: Site, archive: bool) -> tuple[list[str], dict[str, str]]:
    listener = {"module": "ejabberd_c2s", "ip": "127.0.0.1", "port": site.port, "tls": True, "shaper": "none"}
    modules: dict[str, dict[str, str]] = {"mod_roster": {}, "mod_offline": {}}
    config: dict[str, object] = {
        "hosts": ["localhost"],
        "listen": [listener],
        "certfiles": [str(site.folder / name) for name in ("cert.pem", "key.pem")],
        "acme": {"auto": False},
        "s2s_access": "none",
        "auth_password_format": "scram",
        "loglevel": "warning",
        "modules": modules,
    }
    if archive:
        make_archive(site.folder, site.find(f"{LIBRARIES}/ejabberd-*/priv/sql/lite.sql").read_text())
        config |= {"sql_type": "sqlite", "sql_database": str(site.folder / "archive.db")}
        modules["mod_mam"] = {"db_type": "sql", "default": "always"}
    (site.folder / "ejabberd.yml").write_text(json.dumps(config))
    (site.folder / "inetrc").write_text('{resolv_conf, ""}.\n{lookup, [file]}.\n')

    # Copies of one account share its salt, which spares the load generator a key derivation for each.
    enrol = f"""
        ok = ejabberd_auth:try_register(<<"u0">>, <<"localhost">>, <<"{PASSWORD}">>),
        [First] = mnesia:dirty_read(passwd, {{<<"u0">>, <<"localhost">>}}),
        Copy = fun(N) -> setelement(2, First, {{list_to_binary([$u | integer_to_list(N)]), <<"localhost">>}}) end,
        lists:foreach(fun(N) -> mnesia:dirty_write(Copy(N)) end, lists:seq(1, {site.users - 1})),
        file:write_file("enrolled", <<>>)."""
    launcher = site.find("usr/lib/erlang/erts-*/bin/erlexec")
    # Without a node name, Erlang opens no port of its own. Spinning schedulers would count as CPU time.
    no_spinning = ["+sbwt", "none", "+sbwtdcpu", "none", "+sbwtdio", "none"]
    command = [str(launcher), "-noinput", *no_spinning, "+Q", "32000", "-s", "ejabberd", "-eval", enrol]
    return command, {
        "ROOTDIR": str(launcher.parents[2]),
        "BINDIR": str(launcher.parent),
        "EMU": "beam",
        "PROGNAME": "erl",
        "ERL_LIBS": site.search_path(":", LIBRARIES, "usr/lib/erlang/lib"),
        "ERL_INETRC": str(site.folder / "inetrc"),
        "EJABBERD_CONFIG_PATH": str(site.folder / "ejabberd.yml"),
        "EJABBERD_LOG_PATH": str(site.folder / "ejabberd.log"),
    }


def enrol_in_prosody(site: Site) -> None:
    salted = hashlib.pbkdf2_hmac("sha1", PASSWORD.encode(), b"salt", 10_000)
    client_key, server_key = (hmac.digest(salted, label, "sha1") for label in (b"Client Key", b"Server Key"))
    keys = f'stored_key = "{hashlib.sha1(client_key).hexdigest()}", server_key = "{server_key.hex()}"'
    accounts = site.folder / "localhost/accounts"
    accounts.mkdir(parents=True)
    for user in range(site.users):
        (accounts / f"u{user}.dat").write_text(f'return {{ salt = "salt", iteration_count = 10000, {keys} }}')
    (site.folder / "enrolled").touch()


def prepare_prosody(site: Site, archive: bool) -> tuple[list[str], dict[str, str]]:
    enrol_in_prosody(site)
    sources = site.find("usr/lib/prosody")
    lines = [
        f'run_as_root = true; data_path = "{site.folder}"; certificates = "{site.folder}"',
        f'plugin_paths = {{ "{sources}/modules" }}; log = {{ warn = "*console" }}',
        f'interfaces = {{ "127.0.0.1" }}; c2s_ports = {{}}; c2s_direct_tls_ports = {{ {site.port} }}',
        f'ssl = {{ certificate = "{site.folder}/cert.pem", key = "{site.folder}/key.pem" }}',
        f'c2s_direct_tls_ssl = {{ certificate = "{site.folder}/cert.pem", key = "{site.folder}/key.pem" }}',
        'network_settings = { nagle = false }; authentication = "internal_hashed"',
        'modules_disabled = { "s2s", "s2s_auth_certs" }',
        # Its fastest collector.
        'gc = { mode = "generational" }',
    ]
    if archive:
        make_archive(site.folder, "")
        lines.append('storage = { archive = "sql" }; sql = { driver = "SQLite3", database = "archive.db" }')
    archiving = ', "mam"' if archive else ""
    lines += [f'modules_enabled = {{ "saslauth", "roster"{archiving} }}', 'VirtualHost "localhost"']
    config = site.folder / "prosody.cfg.lua"
    config.write_text("\n".join(lines))
    command = [str(site.find("usr/bin/lua5.4")), str(site.find("usr/bin/prosody")), "-F", "--config", str(config)]
    return command, {
        "LUA_PATH": site.search_path(";", "usr/lib/prosody/?.lua", "usr/share/lua/5.4/?.lua"),
        "LUA_CPATH": site.search_path(";", "usr/lib/prosody/?.so", f"{LIBRARIES}/lua/5.4/?.so"),
    }


def confine(one_core: bool) -> None:
    """To the cores on which sotto-bench runs Sotto, with as many open files."""
    if one_core:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def wait_until_ready(site: Site, process: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if (site.folder / "enrolled").exists() and probe.connect_ex(("127.0.0.1", site.port)) == 0:
                return
        time.sleep(0.1)
    raise PeerError(f"a peer did not start:\n{(site.folder / 'output').read_text()[-2000:]}")


def check_archive(peer: Peer, folder: Path) -> None:
    table = "archive" if peer.program == "ejabberd" else "prosodyarchive"
    with closing(sqlite3.connect(folder / "archive.db")) as database:
        if database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] == 0:
            raise PeerError(f"{peer} archived nothing, so its figures would not compare.")


@contextmanager
def running(peer: Peer, packages: Path, users: int, one_core: bool) -> Iterator[tuple[int, int]]:
    """Gives the port and the process id of a fresh peer, and kills it afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port: int = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        site = Site(packages, Path(folder), port, users)
        make_certificate(site.folder)
        command, environment = (prepare_ejabberd if peer.program == "ejabberd" else prepare_prosody)(site, peer.archive)
        environment |= {"HOME": folder, "PATH": os.defpath, "LD_LIBRARY_PATH": str(packages / LIBRARIES)}
        with (site.folder / "output").open("wb") as output:
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=output, stderr=output, preexec_fn=lambda: confine(one_core)
            )
        try:
            wait_until_ready(site, process)
            yield port, process.pid
        finally:
            process.kill()
            process.wait()
        if peer.archive:
            check_archive(peer, site.folder)
