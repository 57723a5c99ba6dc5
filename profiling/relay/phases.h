#pragma once

#include "profiling/harness/suite.h"
#include "profiling/relay/sotto_subject.h"

namespace sotto::bench {

/// The sizes of one run.
struct RelayPlan {
    const crypto::Provider& crypto;
    Report& report;
    int serverCore = 0;
    std::chrono::milliseconds duration{};
    /// Counts of connections, clients and envelopes are given in full and scaled by this.
    int percent = 100;
    /// Of a cluster. Zero for a single server.
    int nodes = 0;

    int scaled(int count) const { return std::max(count / 100 * percent, 2); }
};

inline constexpr int ActiveUsers = 100;
inline constexpr int MessagesInFlight = 100;
inline constexpr int PacedRate = 1000;
inline constexpr int MeasuredLogins = 5000;

// These two work on any server.

void measureSpeed(const RelayPlan& plan, const Subject& server);
void measureConnections(const RelayPlan& plan, const Subject& server);

// These start their own.

void measureIdleSlowdown(const RelayPlan& plan);
void measureManyClients(const RelayPlan& plan);
void measureLongMailbox(const RelayPlan& plan);
void measurePresence(const RelayPlan& plan);
void measureFlood(const RelayPlan& plan);
void measureStalledDisk(const RelayPlan& plan);
void measureRoom(const RelayPlan& plan);
/// Runs compare_peers.py.
void measureAgainstPeers(const RelayPlan& plan);

// These start a cluster, whose processes share all cores with the load.

void measureClusterSpeed(const RelayPlan& plan);
void measureClusterConnections(const RelayPlan& plan);
void measureClusterClients(const RelayPlan& plan);
void measureClusterRoom(const RelayPlan& plan);
void measureClusterFiles(const RelayPlan& plan);

} // namespace sotto::bench
