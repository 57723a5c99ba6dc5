#include "client/core/enrol/server_backup.h"

#include "client/core/enrol/snapshot.h"

#include <QPointer>

namespace sotto::core {
namespace {

using protocol::BackupPartId;

constexpr qsizetype MeanPartSize = qsizetype{16} * 1024;
constexpr qsizetype MeanIndexPartSize = qsizetype{4} * 1024;
/// Little, since messages share the connection.
constexpr qint64 MostPartBytesInFlight = qint64{256} * 1024;
constexpr qsizetype MostListedParts = 16'000'000;

} // namespace

ServerBackup::ServerBackup(const Context& context, Session& session, e2ee::BackupKey key, qint64 budget)
    : m_context(context), m_session(session), m_key(std::move(key)), m_budget(budget),
      m_spool(context.folder + "/backup-parts"_L1) {}

ServerBackup::~ServerBackup() {
    m_spool.remove();
}

void ServerBackup::run(Callback<WallTime> done) {
    m_done = std::move(done);
    m_present.clear();
    m_next = 0;
    m_bytesInFlight = 0;
    listParts({});
}

void ServerBackup::request(QLatin1StringView op, const QJsonObject& fields,
                           const std::function<void(const QJsonObject&)>& then) {
    m_session.request(op, fields,
                      [this, alive = QPointer(this), run = m_runs, then](const Result<QJsonObject>& reply) {
                          if (alive && run == m_runs && reply)
                              then(*reply);
                          else if (alive && run == m_runs)
                              end(reply.error());
                      });
}

/// The callback may destroy this object.
void ServerBackup::end(const Result<WallTime>& outcome) {
    ++m_runs;
    std::exchange(m_done, nullptr)(outcome);
}

void ServerBackup::listParts(const QByteArray& after) {
    // The attempt with files may have used up the quota.
    const bool discards = m_budget == 0 && m_root.isEmpty() && after.isEmpty();
    request(protocol::op::BackupParts, {{u"after"_s, protocol::toBase64(after)}, {u"discard"_s, discards}},
            [this](const QJsonObject& reply) {
                const QByteArray ids = protocol::fromBase64(reply["parts"_L1]);
                const qsizetype before = m_present.size();
                for (Reader reader(ids); reader.remaining() > 0;)
                    m_present.insert(reader.fixed<BackupPartId>());
                if (m_present.size() - before == protocol::MaxPartIds && m_present.size() < MostListedParts) {
                    listParts(ids.last(BackupPartId::Size));
                    return;
                }
                // A server that was restored meanwhile may have lost some that it had.
                QSet<BackupPartId> missing = m_needed - m_present;
                for (const Spooled& part : m_spooled)
                    missing.remove(part.id);
                if (const Result<> written = m_root.isEmpty() || !missing.isEmpty() ? write() : Result<>())
                    upload();
                else
                    end(written.error());
            });
}

Result<> ServerBackup::write() {
    m_root.clear();
    m_needed.clear();
    m_spooled.clear();
    m_spoolFailed = false;
    m_spool.close();
    if (!m_spool.open(QIODevice::ReadWrite | QIODevice::Truncate, QFile::ReadOwner | QFile::WriteOwner))
        return unwritable(m_spool);
    // A damaged index could leave rows out without a sign.
    if (auto examined = m_context.profile.examine(); !examined)
        return examined;
    SecretBytes root;
    PartCutter index(m_context.crypto, m_key, MeanIndexPartSize, [&](ByteView key, ByteView content) {
        spool(key, content);
        root.append(key);
    });
    PartCutter records(m_context.crypto, m_key, MeanPartSize, [&](ByteView key, ByteView content) {
        spool(key, content);
        index.add(key);
    });
    auto read = m_context.profile.readOnce([&](Tx tx) -> Result<> {
        writeSnapshot(tx, m_context, records, SnapshotUse::Recovery, m_budget);
        return {};
    });
    if (!read)
        return read;
    records.finish();
    index.finish();
    if (m_spoolFailed || !m_spool.flush())
        return unwritable(m_spool);
    m_root = m_key.sealRoot(m_context.crypto, root.view());
    return {};
}

void ServerBackup::spool(ByteView key, ByteView content) {
    const BackupPartId id = partIdOf(m_context.crypto, key);
    if (!m_present.contains(id) && !m_needed.contains(id)) {
        const QByteArray sealed = sealPart(m_context.crypto, key, content);
        m_spooled.push_back({id, m_spool.pos(), sealed.size()});
        m_spoolFailed = m_spoolFailed || m_spool.write(sealed) != sealed.size();
    }
    m_needed.insert(id);
}

void ServerBackup::upload() {
    while (m_next < m_spooled.size() && m_bytesInFlight < MostPartBytesInFlight) {
        const Spooled part = m_spooled[m_next++];
        if (m_present.contains(part.id))
            continue;
        const QByteArray sealed = m_spool.seek(part.offset) ? m_spool.read(part.size) : QByteArray();
        if (sealed.size() != part.size) {
            end(Error{ErrorCode::Storage, m_spool.errorString()});
            return;
        }
        m_bytesInFlight += part.size;
        request(protocol::op::BackupPut,
                {{u"part"_s, part.id.toHex()}, {u"sealed"_s, protocol::toBase64(sealed)}},
                [this, part](const QJsonObject& /*reply*/) {
                    m_bytesInFlight -= part.size;
                    upload();
                });
    }
    if (m_bytesInFlight == 0)
        commit();
}

/// If more are unneeded than one request can name, the next backup drops the rest.
void ServerBackup::commit() {
    QList<BackupPartId> unneeded = (m_present - m_needed).values();
    std::ranges::sort(unneeded);
    Writer ids;
    for (const BackupPartId& id : unneeded.mid(0, protocol::MaxPartIds))
        ids.raw(id);
    request(protocol::op::BackupCommit,
            {{u"root"_s, protocol::toBase64(m_root)}, {u"unneeded"_s, protocol::toBase64(ids.take())}},
            [this](const QJsonObject& reply) {
                end(WallTime(protocol::naturalNumber(reply["backed_up_at"_L1])));
            });
}

} // namespace sotto::core
