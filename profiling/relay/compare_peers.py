#!/usr/bin/env python3
"""Runs `sotto-bench relay` on Sotto, ejabberd and Prosody in turns, and prints medians and ratios.

The peers' Debian packages are unpacked into build/peers, not installed, so no service is ever set up.
Each run starts its peer afresh, on loopback only and on the same one core as Sotto. Beside a
cluster (--nodes), which uses every core, so does the peer. The phase `room` runs beside Synapse, which
profiling/fetch-peers fetches.
"""

import argparse
import json
import signal
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import matrix_peer
from peers import Peer, PeerError, running, unpack

ROOT = Path(__file__).resolve().parents[2]
SOTTO = "Sotto"
ARCHIVING = [Peer("ejabberd", archive=True), Peer("prosody", archive=True)]
FORGETTING = [Peer("ejabberd", archive=False), Peer("prosody", archive=False)]

# Samples by figure, then by server.
Samples = dict[str, dict[str, list[float]]]


def bench(program: Path, phase: str, options: list[str]) -> dict[str, float]:
    command = [str(program), "relay", "--json", "--phases", phase, *options]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {row["name"]: float(row["value"]) for row in map(json.loads, output.splitlines())}


def run_round(arguments: argparse.Namespace) -> dict[str, dict[str, float]]:
    """Gives the figures by server."""
    program, phase, nodes = arguments.bench, arguments.phase, arguments.nodes
    size = ["--percent", str(arguments.percent), *(["--share-cores"] if nodes else [])]
    results = {SOTTO: bench(program, phase, [*size, *(["--nodes", str(nodes)] if nodes else [])])}
    if phase == "room":
        return results | {"Synapse": matrix_peer.measure(arguments.packages / "synapse/bin/python")}
    packages = unpack(arguments.packages.resolve())
    for peer in (ARCHIVING if phase == "speed" and not arguments.ratio else []) + FORGETTING:
        if nodes and peer.program != "ejabberd":
            continue
        with running(peer, packages, users=100 if phase == "speed" else 5100, one_core=not nodes) as (port, pid):
            results[str(peer)] = bench(program, phase, [*size, "--xmpp-port", str(port), "--xmpp-pid", str(pid)])
    return results


def against_volatile(samples: Samples) -> dict[str, float]:
    """In each round, against whichever was faster in it."""
    rates = samples["relay.messages_per_s"]
    rounds = zip(rates[SOTTO], *(rates[str(peer)] for peer in FORGETTING if str(peer) in rates))
    ratios = [ours / max(theirs) for ours, *theirs in rounds]
    return {"median": statistics.median(ratios), "low": min(ratios), "high": max(ratios)}


def report(samples: Samples) -> None:
    for name, by_server in samples.items():
        print(f"{name:<36}{'median':>10}{'lowest':>10}{'highest':>10}{'Sotto / it':>12}")
        for server, values in by_server.items():
            ratio = statistics.median(ours / theirs for ours, theirs in zip(by_server.get(SOTTO, values), values))
            spread = "".join(f"{value:>10.2f}" for value in (statistics.median(values), min(values), max(values)))
            print(f"  {server:<34}{spread}{ratio:>12.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phase", choices=["speed", "connections", "room"], default="speed")
    parser.add_argument("--ratio", action="store_true", help="print only the speed against peers that store nothing")
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=3)
    parser.add_argument("--percent", type=int, default=100, help="of the 5,000 connections")
    parser.add_argument("--nodes", type=int, default=0, help="measure a cluster of that many, beside ejabberd alone")
    parser.add_argument("--bench", type=Path, default=ROOT / "build/release/bin/sotto-bench")
    parser.add_argument("--packages", type=Path, default=ROOT / "build/peers", help="where the peers are unpacked")
    arguments = parser.parse_args()

    # Leaving by an exception stops the peer that is running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    samples: Samples = defaultdict(lambda: defaultdict(list))
    try:
        for number in range(1, arguments.rounds + 1):
            print(f"round {number} of {arguments.rounds}", file=sys.stderr)
            for server, figures in run_round(arguments).items():
                for name, value in figures.items():
                    samples[name][server].append(value)
    except (PeerError, OSError, subprocess.CalledProcessError) as error:
        print(f"compare_peers: {error}", file=sys.stderr)
        return 1
    if not arguments.ratio:
        report(samples)
    if arguments.phase == "speed":
        print(json.dumps(against_volatile(samples)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
