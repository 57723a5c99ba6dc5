#include "client/core/api/account_recovery.h"

#include "client/core/enrol/daily_backups.h"
#include "client/core/enrol/open_grant.h"
#include "client/core/enrol/recovery_opening.h"
#include "client/core/model/notices.h"
#include "client/core/model/recovery_keys.h"
#include "common/protocol/invite_link.h"
#include "common/protocol/link_requests.h"

namespace sotto::core {
namespace {

using protocol::InviteLink;

/// The keys of a list that has gone to the server, in case its answer is lost.
constexpr QLatin1StringView PendingKeysSetting("pending recovery");
constexpr QLatin1StringView PutOffSetting("recovery put off");
constexpr std::chrono::days RecoveryReminderWait(7);

Result<e2ee::RecoverySecret> secretIn(const crypto::Provider& crypto, const QString& link) {
    const auto parsed = InviteLink::parse(link, InviteLink::Kind::Recovery);
    return parsed ? Result<e2ee::RecoverySecret>(e2ee::RecoverySecret(crypto, parsed->token))
                  : parsed.error();
}

} // namespace

struct AccountRecovery::Draft {
    protocol::DeviceList devices;
    RecoveryKeys keys;
    SecretBytes identityKey;
    QString link;
};

AccountRecovery::AccountRecovery(const Context& context, Session& session, KeyLookup& keys,
                                 KeyPinning& pinning, DailyBackups& backups, Changes& changes)
    : m_context(context), m_session(session), m_keys(keys), m_pinning(pinning), m_backups(backups),
      m_changes(changes) {
    pinning.onDevicesChanged([this](Tx tx, const store::Peer& peer, const protocol::DeviceList& before) {
        if (peer.standing != store::Standing::Self)
            return;
        adoptKeys(tx);
        if (peer.devices.keyChanges != before.keyChanges && !m_context.account.isPrimary())
            tx.afterCommit([this] { QTimer::singleShot(0, &m_backups, &DailyBackups::review); });
    });
}

AccountRecovery::~AccountRecovery() = default;

Result<RecoveryInfo> AccountRecovery::info() {
    return m_context.profile.read([this](Tx tx) -> Result<RecoveryInfo> {
        const bool isPrimary = m_context.account.isPrimary();
        const bool hasLink = m_context.self(tx).devices.recoveryKey().has_value();
        const WallTime putOffAt(tx.settings().get(PutOffSetting).view().toByteArray().toLongLong());
        return RecoveryInfo{hasLink, isPrimary,
                            isPrimary && !hasLink &&
                                std::chrono::abs(m_context.clock.now() - putOffAt) >= RecoveryReminderWait,
                            m_backups.backedUpAt(), m_backups.releaseAt()};
    });
}

Result<> AccountRecovery::putOff() {
    return m_context.profile.write([this](Tx tx) -> Result<> {
        tx.settings().set(PutOffSetting, QByteArray::number(qint64{m_context.clock.now().count()}));
        m_changes.noteAccount(tx);
        return {};
    });
}

Result<AccountRecovery::Draft> AccountRecovery::draftWith(Tx tx, const QString& oldLink, bool isLost) const {
    const Account& account = m_context.account;
    if (!account.isPrimary())
        return ErrorCode::NotPrimary;
    protocol::DeviceList devices = nextDeviceList(tx, m_context);
    // The rest are kept for replacing the identity key.
    if (std::ssize(devices.keyChanges) - devices.generation() >=
        protocol::MaxKeyChanges - protocol::MaxGenerations)
        return ErrorCode::TooManyKeyChanges;
    const InviteLink link{account.server, m_context.crypto.sha256({account.authority}),
                          m_context.crypto.randomId<protocol::InviteToken>(), InviteLink::Kind::Recovery};
    const e2ee::RecoverySecret secret(m_context.crypto, link.token);
    const QByteArray sealed = secret.seal({account.name, account.identityKey.clone()});
    protocol::KeyChange change = secret.consentTo(devices, sealed);
    if (!oldLink.isEmpty()) {
        const auto old = secretIn(m_context.crypto, oldLink);
        if (!old || old->publicKey() != devices.recoveryKey())
            return old ? Error{ErrorCode::RecoveryUnknown, {}} : old.error();
        old->endorse(devices, change);
    } else if (devices.recoveryKey() && !isLost) {
        return ErrorCode::RecoveryLinkExists;
    }
    devices.keyChanges.push_back(change);
    return Draft{devices,
                 {sealed, secret.backupKey(devices.generation())},
                 account.identityKey.clone(),
                 link.toString()};
}

void AccountRecovery::draftLink(const QString& oldLink, bool isLost, const Callback<QString>& done) {
    m_keys.lookUp(m_context.account.address.account, [=, this](const Result<Contact>& refreshed) {
        auto draft = refreshed ? m_context.profile.read([&](Tx tx) { return draftWith(tx, oldLink, isLost); })
                               : refreshed.error();
        if (!draft) {
            done(draft.error());
            return;
        }
        m_draft = std::make_unique<Draft>(*std::move(draft));
        const Callback<> sign = [this, done](const Result<>& released) {
            if (released)
                m_draft->devices.sign(*identityOf(m_context));
            done(released ? Result<QString>(m_draft->link) : released.error());
        };
        if (const auto& changes = m_draft->devices.keyChanges;
            changes.size() > 1 && !changes.back().isEndorsed())
            askForRelease(sign);
        else
            sign({});
    });
}

void AccountRecovery::askForRelease(const Callback<>& done) {
    m_session.request(
        protocol::op::RecoveryRelease,
        {{u"change"_s, protocol::toBase64(m_draft->devices.keyChanges.back().encode())}},
        [this, done](const Result<QJsonObject>& reply) {
            if (!reply) {
                done(reply.error());
                return;
            }
            const QByteArray& release = m_draft->devices.keyChanges.back().release =
                protocol::fromBase64(reply->value("release"_L1));
            done(release.isEmpty()
                     ? Error{ErrorCode::RecoveryDelayed,
                             dateInWords(WallTime(protocol::naturalNumber(reply->value("release_at"_L1))))}
                     : Result<>());
        });
}

void AccountRecovery::activateLink(const Callback<>& done) {
    if (m_draft && !m_draft->devices.encoded.isEmpty())
        publish(*m_draft, done);
    else
        QTimer::singleShot(0, this, [done] { done(ErrorCode::Cancelled); });
}

void AccountRecovery::backUpNow(Callback<> done) {
    m_backups.backUpNow(std::move(done));
}

Result<AccountRecovery::Draft> AccountRecovery::draftRecovery(Tx tx, const QString& link, bool newKey,
                                                              const QJsonObject& reply) const {
    const crypto::Provider& crypto = m_context.crypto;
    const protocol::DeviceAddress& own = m_context.account.address;
    const auto secret = secretIn(crypto, link);
    auto opened = OpenedRecovery::from(crypto, *secret, reply);
    if (!opened || opened->devices.account(crypto) != own.account)
        return ErrorCode::RecoveryUnknown;
    protocol::DeviceList& devices = opened->devices;
    if (const auto follows = devices.checkFollows(crypto, m_context.self(tx).devices); !follows)
        return Error{ErrorCode::ForkedDeviceList, m_context.account.name};
    const protocol::DeviceRecord* listed = devices.find(own.device);
    if (listed == nullptr)
        return ErrorCode::Removed;
    if (const protocol::DeviceRecord device = *listed; newKey || devices.primary != own.device) {
        if (const auto advanced = opened->advance(
                crypto, *secret,
                newKey || devices.isExhausted() ? crypto.generateRsa(protocol::RsaBits) : nullptr);
            !advanced)
            return advanced.error();
        if (devices.find(own.device) == nullptr)
            devices.devices = {device};
        devices.primary = own.device;
        devices.sign(*opened->identity);
    }
    return Draft{devices,
                 {opened->sealedIdentity, secret->backupKey(devices.generation())},
                 opened->identity->privateDer(),
                 {}};
}

void AccountRecovery::recover(const QString& link, bool newKey, const Callback<>& done) {
    const auto takeAccount = [=, this](const Result<QJsonObject>& reply) {
        const auto draft =
            reply ? m_context.profile.read([&](Tx tx) { return draftRecovery(tx, link, newKey, *reply); })
                  : reply.error();
        if (!draft) {
            done(draft.error());
            return;
        }
        publish(*draft, [this, done](const Result<>& published) {
            if (published)
                m_backups.review();
            done(published);
        });
    };
    m_session.request(protocol::op::Challenge, {}, [=, this](const Result<QJsonObject>& challenge) {
        const auto secret = secretIn(m_context.crypto, link);
        if (secret && challenge)
            m_session.request(
                protocol::op::Recover,
                proveRecoveryLink(m_context.crypto, *secret, m_context.account.authority, *challenge),
                takeAccount);
        else
            done(secret ? challenge.error() : secret.error());
    });
}

void AccountRecovery::publish(const Draft& draft, const Callback<>& done) {
    const auto noted = m_context.profile.write([&](Tx tx) -> Result<> {
        tx.settings().set(
            PendingKeysSetting,
            SecretWriter().bytes(draft.keys.encode().view()).bytes(draft.identityKey.view()).take().view());
        return {};
    });
    if (!noted) {
        QTimer::singleShot(0, this, [done, noted] { done(noted); });
        return;
    }
    const QJsonObject fields{{u"device_list"_s, protocol::toBase64(draft.devices.encoded)},
                             {u"sealed_identity"_s, protocol::toBase64(draft.keys.sealedIdentity)}};
    m_session.request(protocol::op::PublishDevices, fields,
                      [this, done, list = draft.devices](const Result<QJsonObject>& reply) {
                          done(!reply ? reply.error() : m_context.profile.write([&](Tx tx) {
                              store::Peer self = m_context.self(tx);
                              auto updated = m_pinning.updateDevices(tx, self, list);
                              adoptKeys(tx);
                              return updated;
                          }));
                      });
}

void AccountRecovery::adoptKeys(Tx tx) {
    const SecretBytes pending = tx.settings().get(PendingKeysSetting);
    Reader reader(pending.view());
    const ByteView keys = reader.bytes();
    const protocol::DeviceList devices = m_context.self(tx).devices;
    if (devices.primary != m_context.account.address.device ||
        !RecoveryKeys::parse(m_context.crypto, keys, devices))
        return;
    tx.settings().set(RecoveryKeys::Setting, keys);
    tx.settings().set(RecoveryKeys::OwedSetting, "1");
    tx.settings().set(PendingKeysSetting, {});
    m_context.account.change(tx, [identity = std::make_shared<SecretBytes>(reader.bytes())](
                                     Account& account) { account.identityKey = identity->clone(); });
    for (const Error& notice : loadNotices(tx)) {
        if (notice.code == ErrorCode::RecoveryContested || notice.code == ErrorCode::RecoveryNeedsLink)
            removeNotice(tx, notice);
    }
    m_changes.noteAccount(tx);
}

} // namespace sotto::core
