#include "server/daemon/metrics.h"

#include "server/storage/disk.h"

namespace sotto::server {
namespace {

class MetricsPage {
public:
    /// A name that ends in _total is a counter, and any other a gauge.
    void add(const QByteArray& name, const char* help, std::integral auto value) {
        describe(name, help);
        m_text += name + ' ' + QByteArray::number(static_cast<qint64>(value)) + '\n';
    }

    void addByResult(const QByteArray& name, const char* help,
                     std::initializer_list<std::pair<const char*, qint64>> values) {
        describe(name, help);
        for (const auto& [result, value] : values)
            m_text += name + "{result=\"" + result + "\"} " + QByteArray::number(value) + '\n';
    }

    const QByteArray& text() const { return m_text; }

private:
    void describe(const QByteArray& name, const char* help) {
        m_text += "# HELP " + name + ' ' + help + "\n# TYPE " + name +
                  (name.endsWith("_total") ? " counter\n" : " gauge\n");
    }

    QByteArray m_text;
};

} // namespace

QByteArray renderMetrics(Router& router, const Gateway& gateway, const Switchboard& calls,
                         const DataFolder& folder, const std::optional<Cluster>& cluster) {
    const Node& node = router.node();
    const Counters& counters = node.counters;
    MetricsPage page;
    page.add("sotto_users", "Registered accounts.", node.registry.clients().size());
    page.add("sotto_users_online", "Accounts with a device that is listening.", router.onlineCount());
    page.add("sotto_connections", "Open client connections.", gateway.connectionCount());
    page.add("sotto_connections_limit", "The most connections that the server takes.",
             gateway.maxConnections());
    page.add("sotto_evictions_total", "Connections closed before login to make room.", gateway.evictions());
    page.add("sotto_protocol_violations_total", "Connections closed for a bad frame.", counters.violations);
    page.addByResult("sotto_joins_total", "Attempts to join.",
                     {{"ok", counters.joins}, {"refused", counters.refusedJoins}});
    page.addByResult("sotto_logins_total", "Attempts to log in.",
                     {{"ok", counters.logins}, {"refused", counters.refusedLogins}});
    page.addByResult("sotto_envelopes_received_total", "Envelopes from senders, by the answer that they got.",
                     {{"stored", counters.stored},
                      {"over_quota", counters.refusedForQuota},
                      {"storage_failed", counters.refusedForStorage},
                      {"other", counters.refusedOtherwise}});
    page.add("sotto_envelopes_delivered_total", "Stored envelopes sent to recipients.", counters.delivered);
    page.add("sotto_envelopes_acknowledged_total", "Envelopes deleted on acknowledgement.",
             counters.acknowledged);
    page.add("sotto_room_entries_total", "Entries appended to rooms.", counters.roomEntries);
    page.add("sotto_room_deliveries_total", "Entries announced, for each connected member.",
             counters.roomDeliveries);
    page.add("sotto_room_over_quota_total", "Appends refused for room_quota.", counters.roomAppendsOverQuota);
    page.add("sotto_commits_total", "Transactions synced to disk.", node.jobs.statistics().commits);
    page.add("sotto_storage_failures_total", "Transactions that failed.", node.jobs.statistics().failures);
    page.add("sotto_storage_healthy", "0 while the server cannot store messages.",
             node.jobs.failure() || (cluster && !cluster->reachesStore()) ? 0 : 1);
    page.add("sotto_storage_backlog_bytes", "Work that waits for the disk.", router.backlog());
    if (cluster) {
        const Bus& bus = cluster->bus();
        page.add("sotto_nats_connected", "0 while this node cannot reach NATS.", bus.isConnected() ? 1 : 0);
        page.add("sotto_nats_sent_total", "Messages to other nodes.", bus.messagesSent());
        page.add("sotto_nats_received_total", "Messages from other nodes.", bus.messagesReceived());
        page.add("sotto_wake_ups_total", "Envelopes that other nodes announced.", cluster->wakeUps());
    } else {
        page.add("sotto_database_bytes", "The size of the database and its log.", folder.databaseSize());
        page.add("sotto_disk_free_bytes", "Free space on the data folder's disk.",
                 spaceAbove({}, folder.path()));
    }
    page.add("sotto_file_received_bytes_total", "Chunks of files uploaded.", counters.fileBytesReceived);
    page.add("sotto_file_sent_bytes_total", "Chunks of files downloaded.", counters.fileBytesSent);
    page.add("sotto_file_failures_total", "File requests that the disk failed.", counters.fileFailures);
    page.add("sotto_calls", "Calls in progress.", calls.callCount());
    page.add("sotto_call_seats", "Devices in calls.", calls.seatCount());
    page.add("sotto_voice_frames_forwarded_total", "Voice frames passed on, for each recipient.",
             calls.forwardedFrames());
    return page.text();
}

} // namespace sotto::server
