#include "server/routing/recovery_requests.h"

namespace sotto::server {
namespace {

using protocol::BackupPartId;
using protocol::ObjectionPeriod;

/// A request for a new link lapses as long after its period as that lasts.
bool isContested(const Recovery& recovery, WallTime now) {
    return recovery.contestedAt > WallTime::zero() && now < recovery.contestedAt + 2 * ObjectionPeriod;
}

qint64 releaseTime(const Recovery& recovery, WallTime now) {
    return isContested(recovery, now) ? WallTime(recovery.contestedAt + ObjectionPeriod).count() : 0;
}

Result<Recovery> fromPrimary(Store& store, const Member& member) {
    const auto recovery = store.recoveries().find(member.address.account);
    const auto list =
        recovery ? protocol::DeviceList::parse(recovery->deviceList) : ErrorCode::RecoveryUnknown;
    if (!recovery || !list)
        return list.error();
    return list->primary == member.address.device ? Result<Recovery>(*recovery) : ErrorCode::NotPrimary;
}

struct Recovered {
    protocol::AccountId account;
    QJsonObject reply;
};

/// Any use of the link is its objection to being replaced.
Result<Recovered> openRecovery(Store& store, const protocol::RecoveryKey& key) {
    const auto recovery = store.recoveries().find(key);
    if (!recovery)
        return ErrorCode::RecoveryUnknown;
    if (recovery->contestedAt != WallTime::zero())
        store.recoveries().setContested(recovery->account, {});
    QJsonArray backups;
    for (const BackupListing& backup : store.recoveries().backups(recovery->account))
        backups.append(QJsonObject{{u"number"_s, backup.number}, {u"time"_s, qint64{backup.madeAt.count()}}});
    QJsonObject reply{{u"device_list"_s, protocol::toBase64(recovery->deviceList)},
                      {u"sealed_identity"_s, protocol::toBase64(recovery->sealedIdentity)},
                      {u"backups"_s, backups}};
    if (store.team().roleOf(recovery->account) == protocol::TeamRole::Replaced)
        reply["replaced_in"_L1] = store.team().id().value_or(protocol::TeamId()).toHex();
    return Recovered{recovery->account, reply};
}

} // namespace

void RecoveryRequests::recover(const Request& request, const QJsonObject& fields) const {
    Session& session = *request.session;
    const QByteArray challenge = std::exchange(session.challenge, {});
    const auto key = protocol::RecoveryKey::fromHex(fields["key"_L1].toString());
    const auto proof = crypto::ed25519::Signature::from(protocol::fromBase64(fields["proof"_L1]));
    if (session.failedJoins >= MaxFailedJoinsPerConnection) {
        request.fail(ErrorCode::RateLimited);
        return;
    }
    if (challenge.isEmpty() || !key || !proof ||
        !crypto::ed25519::verify(*key, protocol::recoveryProofBody(m_node.authorityHash, challenge),
                                 *proof)) {
        ++session.failedJoins;
        request.fail(ErrorCode::BadSignature);
        return;
    }
    request.defer(
        m_node.jobs, Effect::Frees, [key = *key](Store& store) { return openRecovery(store, key); },
        [&session](const Result<Recovered>& recovered) -> Result<QJsonObject> {
            if (!recovered) {
                ++session.failedJoins;
                return recovered.error();
            }
            session.recovering = recovered->account;
            session.isLinking = true;
            return recovered->reply;
        });
}

void RecoveryRequests::get(const Request& request, const QJsonObject& fields) const {
    const auto account = request.session->recovering;
    if (!account) {
        request.fail(ErrorCode::RecoveryUnknown);
        return;
    }
    // What it reads counts against the session, as what others write does.
    Request weighed = request;
    weighed.size += protocol::MaxBackupPartSize / 8;
    weighed.defer(
        m_node.jobs, Effect::Reads,
        [account = *account, part = BackupPartId::fromHex(fields["part"_L1].toString()),
         number = protocol::naturalNumber(fields["number"_L1])](Store& store) -> Result<QJsonObject> {
            const QByteArray sealed =
                part ? store.recoveries().part(account, *part) : store.recoveries().root(account, number);
            return QJsonObject{{u"sealed"_s, protocol::toBase64(sealed)}};
        },
        std::identity());
}

void RecoveryRequests::status(const Request& request) const {
    request.defer(
        m_node.jobs, Effect::Reads,
        [account = request.session->member().address.account, now = m_node.clock.now(),
         quota = m_node.policy.files.quota.bytes](Store& store) -> Result<QJsonObject> {
            const Recovery recovery = store.recoveries().find(account).value_or(Recovery());
            const std::vector<BackupListing> backups = store.recoveries().backups(account);
            const bool isDue =
                backups.empty() || std::chrono::abs(now - backups.front().madeAt) >= BackupInterval;
            return QJsonObject{
                {u"has_identity"_s, !recovery.sealedIdentity.isEmpty()},
                {u"release_at"_s, releaseTime(recovery, now)},
                {u"backed_up_at"_s, qint64{backups.empty() ? 0 : backups.front().madeAt.count()}},
                {u"is_due"_s, isDue},
                {u"quota"_s, quota}};
        },
        std::identity());
}

void RecoveryRequests::release(const Request& request, const QJsonObject& fields) const {
    const QByteArray encoded = protocol::fromBase64(fields["change"_L1]);
    Reader reader(encoded);
    const protocol::KeyChange change = protocol::KeyChange::readFrom(reader);
    if (!reader.finished()) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    asPrimary(
        request, Effect::Adds,
        [change, authority = m_node.authority, now = m_node.clock.now()](Store& store, Recovery recovery) {
            if (!isContested(recovery, now))
                store.recoveries().setContested(recovery.account, recovery.contestedAt = now);
            if (now < recovery.contestedAt + ObjectionPeriod)
                return QJsonObject{{u"release_at"_s, releaseTime(recovery, now)}};
            const protocol::DeviceList list = *protocol::DeviceList::parse(recovery.deviceList);
            return QJsonObject{{u"release"_s, protocol::toBase64(authority.sign(change.statement(
                                                  list.beforeKeyChange(list.keyChanges.size()))))}};
        });
}

void RecoveryRequests::listParts(const Request& request, const QJsonObject& fields) const {
    const bool discards = fields["discard"_L1].toBool();
    asPrimary(
        request, discards ? Effect::Frees : Effect::Reads,
        [after = protocol::fromBase64(fields["after"_L1]), discards](Store& store, const Recovery& recovery) {
            if (discards)
                store.recoveries().discardUncommitted(recovery.account);
            return QJsonObject{
                {u"parts"_s, protocol::toBase64(store.recoveries().partsAfter(recovery.account, after))}};
        });
}

void RecoveryRequests::put(const Request& request, const QJsonObject& fields) const {
    const auto id = BackupPartId::fromHex(fields["part"_L1].toString());
    const QByteArray sealed = protocol::fromBase64(fields["sealed"_L1]);
    if (!id || sealed.isEmpty() || sealed.size() > protocol::MaxBackupPartSize) {
        request.fail(id && !sealed.isEmpty() ? ErrorCode::TooLarge : ErrorCode::Malformed);
        return;
    }
    asPrimary(request, Effect::Adds,
              [id = *id, sealed, quota = m_node.policy.files.quota.bytes](
                  Store& store, const Recovery& recovery) -> Result<QJsonObject> {
                  if (recovery.used + sealed.size() > quota)
                      return ErrorCode::BackupQuota;
                  store.recoveries().putPart(recovery.account, id, sealed);
                  return QJsonObject();
              });
}

void RecoveryRequests::commit(const Request& request, const QJsonObject& fields) const {
    const QByteArray root = protocol::fromBase64(fields["root"_L1]);
    const QByteArray unneeded = protocol::fromBase64(fields["unneeded"_L1]);
    if (root.isEmpty() || root.size() > protocol::MaxBackupPartSize ||
        unneeded.size() % BackupPartId::Size != 0 ||
        unneeded.size() > protocol::MaxPartIds * BackupPartId::Size) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    asPrimary(request, Effect::Adds,
              [root, unneeded, now = m_node.clock.now()](Store& store,
                                                         const Recovery& recovery) -> Result<QJsonObject> {
                  store.recoveries().commit(recovery.account, root, unneeded, now);
                  return QJsonObject{{u"backed_up_at"_s, qint64{now.count()}}};
              });
}

void RecoveryRequests::asPrimary(const Request& request, Effect effect, PrimaryWork work) const {
    request.defer(
        m_node.jobs, effect,
        [member = request.session->member(), work = std::move(work)](Store& store) {
            const auto recovery = fromPrimary(store, member);
            return recovery ? work(store, *recovery) : recovery.error();
        },
        std::identity());
}

void RecoveryRequests::tick(SteadyTime now) {
    if (now < m_nextPurge)
        return;
    m_nextPurge = now + MaxSweepInterval;
    m_node.jobs.submit(
        Effect::Frees,
        [cutoff = m_node.clock.now() - ObjectionPeriod](Store& store) -> Result<bool> {
            return store.recoveries().purge(cutoff);
        },
        [this](const Result<bool>& hasMore) {
            if (hasMore && *hasMore)
                m_nextPurge = {};
        });
}

} // namespace sotto::server
