#include "common/protocol/user_name.h"
#include "server/commands/commands.h"
#include "server/commands/kept_files.h"
#include "server/routing/join_rules.h"
#include "server/setup/control_socket.h"
#include "server/setup/quantities.h"
#include "server/setup/wording.h"
#include "server/storage/postgres/postgres_store.h"

#include <QJsonArray>

#include <algorithm>

namespace sotto::server {
namespace {

/// Either the server does it, or this process does while it keeps servers out. Nothing while one starts or
/// stops.
std::optional<Result<>> tryToRemove(Invocation& call, const UserName& name) {
    const auto reply = askServer(call.folder, {{u"command"_s, u"remove"_s}, {u"name"_s, name.toString()}});
    if (!reply || reply->has_value())
        return reply ? Result<>() : reply.error();
    const auto locked = call.folder.tryLock();
    if (!locked)
        return locked.error();
    if (!*locked)
        return std::nullopt;
    Result<AccountChange> removed = ErrorCode::Storage;
    if (auto written = call.write([&](Store& store) { removed = expel(store, call.crypto, name); }); !written)
        return written;
    if (!removed)
        return removalRefusal(removed.error(), name.toString(), call.folder.isNode());
    // If unfinished and released files cannot go now, the server's next purge takes them.
    if (const auto files = call.openFiles())
        std::ignore = (*files)->purge();
    return Result<>();
}

void printStatusText(const QJsonObject& status) {
    const auto line = [&](const QString& label, const QString& value) {
        printLine(label.leftJustified(14) + value);
    };
    const auto field = [&](QLatin1StringView name) { return status[name].toVariant().toString(); };
    if (status["running"_L1].toBool()) {
        line(u"server"_s, u"running for %1 s on %2"_s.arg(field("uptime_seconds"_L1), field("listen"_L1)));
        line(u"storage"_s, status["storing"_L1].toBool() ? u"ok"_s : u"FAILING: new messages are refused"_s);
        line(u"connections"_s, u"%1 of %2"_s.arg(field("connections"_L1), field("max_connections"_L1)));
        line(u"calls"_s, field("calls"_L1));
    } else {
        line(u"server"_s, u"stopped"_s);
    }
    if (status.contains("nodes"_L1))
        line(u"nodes"_s, field("nodes"_L1));
    if (status.contains("nats_connected"_L1))
        line(u"NATS"_s,
             status["nats_connected"_L1].toBool() ? u"ok"_s : u"FAILING: calls do not cross nodes"_s);
    line(u"invites to"_s, field("host"_L1));
    line(u"users"_s, u"%1, %2 online"_s.arg(field("users"_L1), field("online"_L1)));
    line(u"open invites"_s, field("invites"_L1));
    line(u"waiting"_s, u"%1 envelopes, %2"_s.arg(field("envelopes"_L1),
                                                 formatSize(status["envelope_bytes"_L1].toInteger())));
    line(u"files"_s, u"%1, %2"_s.arg(field("files"_L1), formatSize(status["file_bytes"_L1].toInteger())));
    if (status["kept_files"_L1].toInteger() > 0) {
        line(u"kept files"_s,
             u"%1 of those, %2, are from removed members; see \"sotto-server kept-files\""_s.arg(
                 field("kept_files"_L1), formatSize(status["kept_file_bytes"_L1].toInteger())));
    }
    const QString place = field(status.contains("database"_L1) ? "database"_L1 : "data"_L1);
    line(u"data"_s, u"%1, %2"_s.arg(place, formatSize(status["database_bytes"_L1].toInteger())));
}

} // namespace

Result<> listUsers(Invocation& call) {
    std::vector<Client> clients;
    QSet<AccountNumber> onlineInCluster;
    auto read = call.read([&](Store& store) {
        clients = store.accounts().all();
        if (auto* shared = dynamic_cast<PostgresStore*>(&store))
            onlineInCluster = shared->nodes().onlineAccounts();
    });
    if (!read)
        return read;
    const auto reply = call.folder.isNode() ? std::optional<QJsonObject>()
                                            : askServer(call.folder, {{u"command"_s, u"online"_s}});
    if (!reply)
        return reply.error();
    QSet<QString> onlineHere;
    for (const auto& name : reply->value_or(QJsonObject()).value("names"_L1).toArray())
        onlineHere.insert(name.toString());

    std::ranges::sort(clients, {}, [](const Client& client) { return client.name.view(); });
    for (const Client& client : clients) {
        const QString name = client.name.toString();
        const bool online = onlineHere.contains(name) || onlineInCluster.contains(client.number);
        if (call.wantsJson()) {
            printJson({{u"name"_s, name},
                       {u"online"_s, online},
                       {u"account"_s, client.account.toHex()},
                       {u"devices"_s, static_cast<qint64>(client.devices.size())}});
        } else {
            printLine(name.leftJustified(protocol::MaxNameLength + 2) +
                      (online ? u"online"_s : u"offline"_s));
        }
    }
    return {};
}

Result<> removeUser(Invocation& call) {
    const auto normal = protocol::normalizeUserName(call.operand);
    const auto name = normal ? UserName::from(*normal) : std::nullopt;
    std::optional<Client> client;
    auto read = call.read([&](Store& store) {
        if (const auto account = name ? store.accounts().ownerOfName(*name) : std::nullopt)
            client = store.accounts().find(*account);
    });
    if (!read)
        return read;
    if (!client)
        return removalRefusal({ErrorCode::UnknownUser, {}}, normal ? *normal : call.operand.left(80),
                              call.folder.isNode());
    std::optional<Result<>> outcome;
    retryBriefly([&] {
        outcome = tryToRemove(call, client->name);
        return outcome.has_value();
    });
    if (!outcome)
        return refusal(u"%1 is busy with another command. Try again."_s.arg(call.folder.path()));
    return *outcome ? settleFilesOf(call, client->number) : *outcome;
}

Result<> printStatus(Invocation& call) {
    QJsonObject status{{u"data"_s, call.folder.path()}, {u"online"_s, 0}};
    auto read = call.read([&](Store& store) {
        const MailAmount mail = store.mailboxes().total();
        const auto address = store.settings().publicAddress();
        status["host"_L1] = address ? address->toString() : QString();
        status["users"_L1] = static_cast<qint64>(store.accounts().all().size());
        status["invites"_L1] = static_cast<qint64>(store.invites().usable(SystemClock().now()).size());
        const FileAmount files = store.files().total();
        status["files"_L1] = files.files;
        status["file_bytes"_L1] = files.bytes;
        FileAmount kept;
        for (const KeptFiles& left : store.files().keptOfRemovedAccounts())
            kept = {kept.files + left.amount.files, kept.bytes + left.amount.bytes};
        status["kept_files"_L1] = kept.files;
        status["kept_file_bytes"_L1] = kept.bytes;
        status["envelopes"_L1] = mail.envelopes;
        status["envelope_bytes"_L1] = mail.bytes;
        status["database_bytes"_L1] = store.size();
        if (auto* shared = dynamic_cast<PostgresStore*>(&store)) {
            status["nodes"_L1] = shared->nodes().liveCount();
            status["online"_L1] = shared->nodes().onlineAccounts().size();
        }
    });
    if (!read)
        return read;
    if (const auto cluster = call.folder.cluster(); cluster && *cluster)
        status["database"_L1] = (*cluster)->database.toString();
    const auto reply = askServer(call.folder, {{u"command"_s, u"status"_s}});
    if (!reply)
        return reply.error();
    status["running"_L1] = reply->has_value();
    const QJsonObject live = reply->value_or(QJsonObject());
    for (const QString& key : live.keys())
        status[key] = live[key];
    if (call.wantsJson())
        printJson(status);
    else
        printStatusText(status);
    return {};
}

} // namespace sotto::server
