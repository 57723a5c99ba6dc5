#include "client/core/enrol/recoverer.h"

#include "client/core/enrol/backup_parts.h"
#include "client/core/enrol/snapshot.h"
#include "client/core/model/notices.h"
#include "client/core/model/peers.h"
#include "client/core/model/recovery_keys.h"
#include "client/core/model/team_log.h"
#include "client/core/sync/catch_up.h"
#include "common/protocol/invite_link.h"
#include "common/protocol/json.h"
#include "common/protocol/link_requests.h"

namespace sotto::core {
namespace {

constexpr qsizetype PartsAskedAhead = 16;

} // namespace

struct Recoverer::Fetch {
    SecretBytes keys;
    std::function<void(ByteView content)> take;
    std::function<void()> done;

    qsizetype asked = 0;
    qsizetype taken = 0;
    /// Replies may overtake one another.
    std::map<qsizetype, SecretBytes> arrived;
    bool hasFailed = false;

    qsizetype count() const { return keys.size() / PartKeySize; }
    ByteView key(qsizetype index) const { return keys.view().sliced(index * PartKeySize, PartKeySize); }
};

void Recoverer::start(const QString& link, const RecoveryChoice& choice, SecretBytes passphrase,
                      std::chrono::milliseconds timeout, Callback<QString> done) {
    const auto parsed = protocol::InviteLink::parse(link, protocol::InviteLink::Kind::Recovery);
    if (!begin(std::move(passphrase), timeout, std::move(done)) || !check(parsed))
        return;
    m_choice = choice;
    m_secret.emplace(m_environment.crypto, parsed->token);
    m_history.setFileName(m_folder->path() + "/history"_L1);
    findServer(parsed->server, parsed->authority, [this] {
        connectToServer([this] {
            request(protocol::op::Challenge, {}, [this](const QJsonObject& challenge) {
                request(
                    protocol::op::Recover,
                    proveRecoveryLink(m_environment.crypto, m_secret.value(), m_account.authority, challenge),
                    [this](const QJsonObject& reply) { takeAccount(reply); });
            });
        });
    });
}

void Recoverer::takeAccount(const QJsonObject& reply) {
    auto opened = OpenedRecovery::from(m_environment.crypto, m_secret.value(), reply);
    if (!check(opened))
        return;
    m_opened = *std::move(opened);
    m_account.name = m_opened.name;
    m_account.address.account = m_opened.devices.account(m_environment.crypto);
    m_replacedIn = crypto::Digest::fromHex(reply["replaced_in"_L1].toString());
    for (const auto& entry : reply["backups"_L1].toArray()) {
        const QJsonObject backup = entry.toObject();
        if (const WallTime time(protocol::naturalNumber(backup["time"_L1])); time < m_choice.before)
            m_backups.push_back({protocol::naturalNumber(backup["number"_L1]), time});
    }
    // Going on would put an empty backup in the place of those that there are.
    if (m_backups.empty() && !reply["backups"_L1].toArray().isEmpty())
        finish(ErrorCode::NoBackupThatOld);
    else
        tryNextBackup();
}

void Recoverer::tryNextBackup() {
    if (m_backups.empty()) {
        takeOver(std::nullopt);
        return;
    }
    m_trying = m_backups.front();
    m_backups.pop_front();
    request(protocol::op::BackupGet, {{u"number"_s, m_trying.number}}, [this](const QJsonObject& reply) {
        if (const auto root = m_secret.value().openRoot(protocol::fromBase64(reply["sealed"_L1])))
            fetchIndex(*root);
        else
            tryNextBackup();
    });
}

void Recoverer::fetchIndex(const SecretBytes& root) {
    const auto index = std::make_shared<SecretBytes>();
    fetch(std::make_shared<Fetch>(Fetch{root.clone(), [index](ByteView content) { index->append(content); },
                                        [this, index] { fetchRecords(*index); }}));
}

void Recoverer::fetchRecords(const SecretBytes& index) {
    SecretBytes keys;
    for (Reader reader(index.view()); reader.remaining() > 0;)
        keys.append(reader.bytes());
    m_history.close();
    if (!check(
            m_history.open(QIODevice::ReadWrite | QIODevice::Truncate, QFile::ReadOwner | QFile::WriteOwner)
                ? Result<>()
                : unwritable(m_history)))
        return;
    m_environment.crypto.random(m_historyKey.writable());
    const auto archive = std::make_shared<ArchiveWriter>(m_environment.crypto, m_historyKey, m_history);
    fetch(std::make_shared<Fetch>(Fetch{std::move(keys),
                                        [archive](ByteView content) { archive->append(content); },
                                        [this, archive] {
                                            if (check(archive->finish()))
                                                takeOver(m_trying.time);
                                        }}));
}

void Recoverer::fetch(const std::shared_ptr<Fetch>& parts) {
    for (auto next = parts->arrived.begin(); next != parts->arrived.end() && next->first == parts->taken;
         ++parts->taken) {
        parts->take(next->second.view());
        next = parts->arrived.erase(next);
    }
    if (parts->taken == parts->count()) {
        parts->done();
        return;
    }
    Q_EMIT progressed(EnrolmentStep::FetchingBackup, static_cast<int>(100 * parts->taken / parts->count()));
    for (; parts->asked < std::min(parts->count(), parts->taken + PartsAskedAhead); ++parts->asked) {
        const QJsonObject fields{
            {u"part"_s, partIdOf(m_environment.crypto, parts->key(parts->asked)).toHex()}};
        request(protocol::op::BackupGet, fields,
                [this, parts, index = parts->asked](const QJsonObject& reply) {
                    if (parts->hasFailed)
                        return;
                    auto content = openPart(m_environment.crypto, parts->key(index),
                                            protocol::fromBase64(reply["sealed"_L1]));
                    parts->hasFailed = !content;
                    if (!content) {
                        tryNextBackup();
                        return;
                    }
                    parts->arrived.emplace(index, std::move(*content));
                    fetch(parts);
                });
    }
}

Result<> Recoverer::importHistory(std::optional<WallTime> madeAt) {
    if (auto created = createProfile(); !created)
        return created;
    return m_profile->writeOnce([&](Tx tx) -> Result<> {
        addNotice(tx, madeAt ? Error{ErrorCode::RecoveredAsOf, dateInWords(*madeAt)}
                             : Error{ErrorCode::RecoveredEmpty, {}});
        const Context own = context();
        if (!madeAt) {
            CatchUp::askAtNextLogin(tx);
            return {};
        }
        m_history.seek(0);
        ArchiveReader archive(m_environment.crypto, m_historyKey, m_history);
        if (auto read = readSnapshot(tx, own, archive, SnapshotUse::Restore); !read)
            return read;
        // The backup cannot know a newer list than the server that keeps it.
        const auto follows = m_opened.devices.checkFollows(own.crypto, peers::self(tx, own).devices);
        return follows ? follows : Error{ErrorCode::ForkedDeviceList, m_account.name};
    });
}

void Recoverer::takeOver(std::optional<WallTime> madeAt) {
    // What follows can take longer than the server waits.
    hangUp();
    const auto imported = importHistory(madeAt);
    m_history.remove();
    if (!check(imported))
        return;
    const bool needsNewKey = m_choice.newKey || m_replacedIn || m_opened.devices.isExhausted();
    if (!check(m_opened.advance(m_environment.crypto, m_secret.value(), needsNewKey ? makeKey() : nullptr)))
        return;
    protocol::DeviceList& devices = m_opened.devices;
    devices.devices.push_back(m_account.adoptKeys(m_environment.crypto, *makeKey()));
    m_account.address.device = devices.devices.back().id = devices.primary = devices.nextDeviceId++;
    devices.sign(*m_opened.identity);
    m_account.identityKey = m_opened.identity->privateDer();
    if (!check(storeAccount(devices, *makeKey())))
        return;
    if (const auto teamRecord = storeKeys(); check(teamRecord))
        connectToServer([this, record = *teamRecord] { join(std::nullopt, [this] { complete(); }, record); });
}

/// Returns the record that takes the name back, if the team has given it away.
Result<std::optional<QByteArray>> Recoverer::storeKeys() {
    return m_profile->write([this](Tx tx) -> Result<std::optional<QByteArray>> {
        tx.settings().set(
            RecoveryKeys::Setting,
            RecoveryKeys{m_opened.sealedIdentity, m_secret.value().backupKey(m_opened.devices.generation())}
                .encode()
                .view());
        tx.settings().set(RecoveryKeys::OwedSetting, "1");
        if (!m_replacedIn)
            return std::optional<QByteArray>();
        protocol::TeamRecord record{.kind = protocol::TeamRecord::Kind::Reclaim,
                                    .subject = m_account.address.account,
                                    .name = m_account.name,
                                    .team = {m_replacedIn->bytes},
                                    .author = m_account.address};
        record.sign(m_environment.crypto, m_opened.devices, *m_account.signer(m_environment.crypto));
        return std::optional(record.encoded);
    });
}

} // namespace sotto::core
