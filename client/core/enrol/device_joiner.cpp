#include "client/core/enrol/device_joiner.h"

#include "client/core/enrol/snapshot.h"
#include "client/e2ee/message.h"
#include "common/crypto/ml_kem.h"
#include "common/protocol/link_requests.h"

#include <QFile>

namespace sotto::core {
namespace {

/// The primary may have years of history and its files to write and upload.
constexpr int HistoryPatienceFactor = 100;
/// For the user to walk to the primary, and compare the codes.
constexpr std::chrono::milliseconds ComparingPatience = 10min;

} // namespace

void DeviceJoiner::start(const QString& link, SecretBytes passphrase, std::chrono::milliseconds timeout,
                         Callback<QString> done) {
    const auto parsed = protocol::InviteLink::parse(link, protocol::InviteLink::Kind::Device);
    if (!begin(std::move(passphrase), timeout, std::move(done)) || !check(parsed))
        return;
    m_secret = parsed->token;
    m_notes.emplace(m_environment.crypto, m_secret);
    findServer(parsed->server, parsed->authority, [this] { offer(); });
}

void DeviceJoiner::offer() {
    m_device = m_account.adoptKeys(m_environment.crypto, *makeKey());
    m_transportKey = makeKey();
    crypto::KemKeyPair kem = m_environment.crypto.generateKem();
    m_kemSeed = std::move(kem.seed);
    m_offer = Writer().bytes(m_device.encode()).bytes(kem.publicKey).take();
    if (!check(createProfile()))
        return;
    connectToServer([this] {
        request(protocol::op::LinkPut,
                m_notes->slot(LinkStep::Offer, m_notes->seal(LinkStep::Offer, m_offer)),
                [this](const QJsonObject&) {
                    await(LinkStep::Seed, QDeadlineTimer(m_timeout),
                          [this](const QByteArray& note) { takeSeed(note); });
                });
    });
}

void DeviceJoiner::takeSeed(const QByteArray& note) {
    const auto content = m_notes->open(LinkStep::Seed, note);
    Reader reader(content ? content->view() : ByteView());
    const auto seed = reader.fixed<LinkSeed>();
    m_account.address.account = reader.fixed<protocol::AccountId>();
    const bool isCompared = reader.flag();
    if (!reader.ok() || linkSecretOf(m_environment.crypto, seed, m_account.address.account) != m_secret) {
        finish(ErrorCode::BadSignature);
        return;
    }
    if (isCompared)
        Q_EMIT codeReady(linkCodeOf(m_environment.crypto, seed, m_offer));
    await(LinkStep::Grant, QDeadlineTimer(isCompared ? ComparingPatience : m_timeout),
          [this](const QByteArray& grant) { acceptGrant(grant); });
}

void DeviceJoiner::await(LinkStep step, QDeadlineTimer deadline,
                         const std::function<void(const QByteArray&)>& then) {
    request(protocol::op::LinkGet, m_notes->slot(step), [=, this](const QJsonObject& reply) {
        if (const QByteArray note = protocol::fromBase64(reply["note"_L1]); !note.isEmpty())
            then(note);
        else if (deadline.hasExpired())
            finish(ErrorCode::LinkUnknown);
        else
            QTimer::singleShot(LinkPollInterval, this, [=, this] { await(step, deadline, then); });
    });
}

void DeviceJoiner::acceptGrant(const QByteArray& note) {
    Reader outer(note);
    const ByteView ephemeral = outer.raw(crypto::X25519Public::Size);
    const auto kemSecret = crypto::mlkem::decapsulate(m_kemSeed.view(), outer.raw(crypto::KemCiphertextSize));
    const bool agreed = kemSecret && m_notes->agree(m_account.agreementKey, ephemeral, *kemSecret);
    const auto content = agreed ? m_notes->open(LinkStep::Grant, outer.rest()) : std::nullopt;
    Reader reader(content ? content->view() : ByteView());
    m_account.name = reader.text();
    const auto devices = protocol::DeviceList::verify(m_environment.crypto, reader.bytes().toByteArray());
    m_device.id = reader.u32();
    const protocol::DeviceRecord* listed = devices ? devices->find(m_device.id) : nullptr;
    // Whoever has seen the link can seal a grant, but only for an account of their own.
    if (listed == nullptr || *listed != m_device ||
        devices->account(m_environment.crypto) != m_account.address.account) {
        finish(ErrorCode::BadSignature);
        return;
    }
    m_account.address.device = m_device.id;
    if (!check(storeAccount(*devices, *m_transportKey)))
        return;
    join(std::nullopt, [this] {
        request(protocol::op::LinkPut, m_notes->slot(LinkStep::Joined, m_notes->seal(LinkStep::Joined, {})),
                [this](const QJsonObject&) {
                    await(LinkStep::History, QDeadlineTimer(m_timeout * HistoryPatienceFactor),
                          [this](const QByteArray& history) { fetchHistory(history); });
                });
    });
}

void DeviceJoiner::fetchHistory(const QByteArray& note) {
    const auto content = m_notes->open(LinkStep::History, note);
    Reader reader(content ? content->view() : ByteView());
    m_historyKey = reader.secret<ArchiveKey>();
    const auto message = e2ee::Message::fromJson(reader.bytes());
    const auto* file = message ? std::get_if<e2ee::FileBody>(&message->body) : nullptr;
    if (file == nullptr) {
        finish(ErrorCode::BadSignature);
        return;
    }
    hangUp();
    const QString path = m_folder->path() + "/history"_L1;
    m_carrier = std::make_unique<FileCarrier>(m_environment, m_account, m_timeout);
    m_carrier->download(*file, path, [this, path](const Result<>& fetched) {
        const Result<> imported = fetched ? importHistory(path) : fetched;
        QFile::remove(path);
        if (check(imported))
            complete();
    });
}

Result<> DeviceJoiner::importHistory(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{ErrorCode::FileUnreadable, path + ": "_L1 + file.errorString()};
    ArchiveReader archive(m_environment.crypto, m_historyKey, file);
    return m_profile->writeOnce(
        [&](Tx tx) { return readSnapshot(tx, context(), archive, SnapshotUse::Link); });
}

} // namespace sotto::core
