#include "client/core/enrol/link_host.h"

#include "client/core/enrol/archived_files.h"
#include "client/core/enrol/open_grant.h"
#include "client/core/enrol/snapshot.h"
#include "common/protocol/link_requests.h"

#include <QPointer>

namespace sotto::core {
namespace {

/// From the grant, the new device has only to store its keys and join.
constexpr auto JoinPatience = 2min;
/// From the offer of the history, it has to fetch and store that, at this many bytes a second or more.
constexpr auto ArrivalPatience = 45s;
constexpr qint64 SlowestHistoryRate = qint64{128} * 1024;

} // namespace

LinkHost::LinkHost(const Context& context, Session& session, KeyLookup& keys, Inbox& inbox)
    : m_context(context), m_session(session), m_keys(keys), m_inbox(inbox),
      m_seed(context.crypto.randomId<LinkSeed>()),
      m_link{context.account.server, context.crypto.sha256({context.account.authority}),
             linkSecretOf(context.crypto, m_seed, context.account.address.account),
             protocol::InviteLink::Kind::Device},
      m_notes(context.crypto, m_link.token), m_history(context.folder + "/history"_L1),
      m_carrier(context, context.account) {}

LinkHost::~LinkHost() {
    m_history.remove();
}

void LinkHost::start(bool isCompared) {
    insist(protocol::op::LinkOpen, m_notes.slot(), [this, isCompared](const QByteArray&) {
        Q_EMIT ready(m_link.toString());
        insist(protocol::op::LinkGet, m_notes.slot(LinkStep::Offer),
               [this, isCompared](const QByteArray& offer) { takeOffer(offer, isCompared); });
    });
}

void LinkHost::withdraw() {
    m_session.request(protocol::op::LinkClose, m_notes.slot(), [](const Result<QJsonObject>&) {});
}

void LinkHost::insist(QLatin1StringView op, const QJsonObject& fields, const Then& then) {
    m_session.request(
        op, fields, [this, alive = QPointer(this), op, fields, then](const Result<QJsonObject>& reply) {
            if (!alive)
                return;
            const QByteArray note = reply ? protocol::fromBase64(reply->value("note"_L1)) : QByteArray();
            if (reply && (op != protocol::op::LinkGet || !note.isEmpty()))
                then(note);
            else if (!reply && !reply.is(ErrorCode::Disconnected))
                Q_EMIT ended(reply.error());
            else if (m_deadline.hasExpired())
                Q_EMIT ended(Error{ErrorCode::LinkUnknown, {}});
            else
                QTimer::singleShot(LinkPollInterval, this,
                                   [this, op, fields, then] { insist(op, fields, then); });
        });
}

void LinkHost::takeOffer(const QByteArray& offer, bool isCompared) {
    const auto content = m_notes.open(LinkStep::Offer, offer);
    Reader reader(content ? content->view() : ByteView());
    const auto device = protocol::DeviceRecord::parse(reader.bytes());
    m_kemKey = reader.bytes().toByteArray();
    if (!device) {
        Q_EMIT ended(Error{ErrorCode::BadSignature, {}});
        return;
    }
    m_device = *device;
    // It is no device of this account until it has been granted an id.
    m_device.id = 0;
    const QByteArray note = m_notes.seal(
        LinkStep::Seed, Writer().raw(m_seed).raw(m_context.account.address.account).flag(isCompared).take());
    insist(
        protocol::op::LinkPut, m_notes.slot(LinkStep::Seed, note),
        [this, isCompared, code = linkCodeOf(m_context.crypto, m_seed, content->view())](const QByteArray&) {
            m_awaitsConfirmation = isCompared;
            if (isCompared)
                Q_EMIT codeReady(code);
            else
                grant();
        });
}

void LinkHost::confirm() {
    if (std::exchange(m_awaitsConfirmation, false))
        grant();
}

void LinkHost::grant() {
    const crypto::X25519KeyPair ephemeral = m_context.crypto.generateX25519();
    const auto capsule = m_context.crypto.encapsulate(m_kemKey);
    if (!capsule ||
        !m_notes.agree(ephemeral, m_device.keys.get(protocol::KeyType::X25519), capsule->secret)) {
        Q_EMIT ended(Error{ErrorCode::BadSignature, {}});
        return;
    }
    const auto note = m_context.profile.write([&](Tx tx) { return signGrant(tx); });
    if (!note) {
        Q_EMIT ended(note.error());
        return;
    }
    Q_EMIT taken();
    m_deadline.setRemainingTime(JoinPatience);
    insist(protocol::op::LinkPut,
           m_notes.slot(LinkStep::Grant, ephemeral.publicKey.toByteArray() + capsule->ciphertext + *note),
           [this](const QByteArray&) {
               insist(protocol::op::LinkGet, m_notes.slot(LinkStep::Joined),
                      [this](const QByteArray&) { catchUp(); });
           });
}

Result<QByteArray> LinkHost::signGrant(Tx tx) {
    protocol::DeviceList devices = nextDeviceList(tx, m_context);
    m_device.id = devices.nextDeviceId++;
    devices.devices.push_back(m_device);
    devices.sign(*identityOf(m_context));
    if (const auto sound = protocol::DeviceList::verify(m_context.crypto, devices.encoded); !sound)
        return sound.error();
    OpenGrant{m_device.id, devices.encoded}.save(tx);
    const QByteArray content =
        Writer().text(m_context.account.name).bytes(devices.encoded).u32(m_device.id).take();
    return m_notes.seal(LinkStep::Grant, content);
}

/// What was sent under the old device list reaches only this device, so it must be in the history. A new
/// connection reads the mailbox to its end.
void LinkHost::catchUp() {
    m_deadline = QDeadlineTimer(QDeadlineTimer::Forever);
    const auto refreshDevices = [this] {
        m_keys.lookUp(m_context.account.address.account,
                      [this, alive = QPointer(this)](const Result<Contact>& found) {
                          if (alive && found)
                              askForRoom();
                          else if (alive && found.is(ErrorCode::Disconnected))
                              catchUp();
                          else if (alive)
                              Q_EMIT ended(found.error());
                      });
    };
    connect(&m_inbox, &Inbox::caughtUp, this, refreshDevices, Qt::SingleShotConnection);
    m_session.fail({ErrorCode::Disconnected, {}});
    m_session.retryNow();
}

void LinkHost::askForRoom() {
    m_session.request(protocol::op::FileLimits, {},
                      [this, alive = QPointer(this)](const Result<QJsonObject>& limits) {
                          if (alive && limits)
                              uploadHistory(linkArchiveBudget(m_context, *limits));
                          else if (alive && limits.is(ErrorCode::Disconnected))
                              catchUp();
                          else if (alive)
                              Q_EMIT ended(limits.error());
                      });
}

void LinkHost::uploadHistory(qint64 budget) {
    const auto fail = [this, budget](const Error& cause) {
        m_history.remove();
        const bool lacksRoom = cause.code == ErrorCode::FileQuota || cause.code == ErrorCode::FileTooLarge ||
                               cause.code == ErrorCode::FileUnwritable ||
                               cause.code == ErrorCode::ServerStorage;
        if (lacksRoom && budget > 0)
            uploadHistory(0);
        else
            Q_EMIT ended(cause);
    };
    m_context.crypto.random(m_historyKey.writable());
    if (const auto examined = m_context.profile.examine(); !examined) {
        Q_EMIT ended(examined.error());
        return;
    }
    const auto written = m_context.profile.readOnce([&](Tx tx) -> Result<> {
        const store::Peer self = m_context.self(tx);
        if (const protocol::DeviceRecord* listed = self.devices.find(m_device.id);
            listed == nullptr || *listed != m_device)
            return ErrorCode::LinkUnknown;
        if (!m_history.open(QIODevice::WriteOnly, QFile::ReadOwner | QFile::WriteOwner))
            return unwritable(m_history);
        ArchiveWriter archive(m_context.crypto, m_historyKey, m_history);
        writeSnapshot(tx, m_context, archive, SnapshotUse::Link, budget);
        return archive.finish();
    });
    if (!written) {
        fail(written.error());
        return;
    }
    m_carrier.upload(m_history.fileName(), [this, fail](const Result<e2ee::FileBody>& file) {
        m_history.remove();
        if (file)
            offerHistory(*file);
        else
            fail(file.error());
    });
}

void LinkHost::offerHistory(const e2ee::FileBody& file) {
    const auto noted = m_context.profile.write([&](Tx tx) -> Result<> {
        OpenGrant grant = OpenGrant::load(tx);
        grant.history = file.file;
        grant.save(tx);
        return {};
    });
    if (!noted) {
        Q_EMIT ended(noted.error());
        return;
    }
    const SecretBytes content =
        SecretWriter().raw(m_historyKey.view()).bytes(e2ee::Message{{}, 0, {}, file}.toJson()).take();
    insist(protocol::op::LinkPut,
           m_notes.slot(LinkStep::History, m_notes.seal(LinkStep::History, content.view())),
           [this, size = file.size](const QByteArray&) {
               awaitArrival(ArrivalPatience + std::chrono::seconds(size / SlowestHistoryRate));
           });
}

/// Only a whole profile goes online, so until then the new device may have died.
void LinkHost::awaitArrival(std::chrono::milliseconds patience) {
    m_session.request(protocol::op::Devices, {},
                      [this, alive = QPointer(this), patience](const Result<QJsonObject>& reply) {
                          if (!alive)
                              return;
                          if (reply && lastSeenIn(*reply).contains(m_device.id))
                              Q_EMIT ended(std::nullopt);
                          else if (!reply && !reply.is(ErrorCode::Disconnected))
                              Q_EMIT ended(reply.error());
                          else if (patience <= 0ms)
                              Q_EMIT ended(Error{ErrorCode::LinkUnknown, {}});
                          else
                              QTimer::singleShot(LinkPollInterval, this, [this, patience] {
                                  awaitArrival(patience - LinkPollInterval);
                              });
                      });
}

} // namespace sotto::core
