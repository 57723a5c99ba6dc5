#include "tests/simulation/world/computer.h"

#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/store/profile.h"

namespace sotto::simulation {
namespace {

class CableWire final : public core::Wire {
public:
    CableWire(Exchange& exchange, Cable& cable, Duration handshake) : m_cable(cable) {
        cable.down.receiver = [this](const QByteArray& frame) {
            m_input += frame;
            if (frame.isEmpty())
                Q_EMIT failed({ErrorCode::Unreachable, {}});
            else
                Q_EMIT readable();
        };
        QTimer::singleShot(handshake, this, [this, &exchange] {
            if (!exchange.accept || !m_cable.up.isOpen() || !m_cable.down.isOpen()) {
                Q_EMIT failed({ErrorCode::Unreachable, {}});
                return;
            }
            exchange.accept(m_cable);
            Q_EMIT secured();
        });
    }

    ~CableWire() override { m_cable.down.receiver = nullptr; }

    void write(const QByteArray& bytes) override { m_cable.up.push(bytes); }
    void readInto(QByteArray& input) override { input += std::exchange(m_input, {}); }
    qint64 backlog() const override { return 0; }
    QHostAddress peerAddress() const override { return {}; }
    void hangUp() override { m_cable.up.close(); }

private:
    Cable& m_cable;
    QByteArray m_input;
};

/// What a TLS handshake would tell the server.
QByteArray publicHalfOf(const crypto::Provider& crypto, const core::Credentials& credentials) {
    static QHash<QByteArray, QByteArray> known;
    if (credentials.certificate.isEmpty())
        return {};
    QByteArray& half = known[credentials.privateKey.toByteArray()];
    if (half.isEmpty())
        half = (*crypto.rsaPrivateKey(credentials.privateKey))->publicDer();
    return half;
}

} // namespace

Computer::Computer(Scene& scene, Exchange& exchange, const QString& name) : Party(scene, exchange, name) {}

bool Computer::isOnline() const {
    return isUp() && m_client->connectivity().isOnline();
}

void Computer::throwAway() {
    isGone = true;
    kill(std::chrono::days(1));
}

QList<core::Entry> Computer::timeline(const QString& conversation) const {
    const auto entries = m_client->conversations().pageAfter(conversation, 0, 10'000);
    return entries ? *entries : QList<core::Entry>();
}

QStringList Computer::texts(const QString& conversation) const {
    QStringList texts;
    for (const core::Entry& entry : timeline(conversation)) {
        if (entry.kind == core::EntryKind::Text)
            texts.append(entry.text);
    }
    return texts;
}

std::unique_ptr<store::Profile> Computer::copyProfileTo(Disk& copy) const {
    copy.replaceWith(disk.image());
    return *store::Profile::open(m_scene.crypto, copy.path() + "/profile.db"_L1, passphrase());
}

bool Computer::boot() {
    if (isGone)
        return false;
    auto client = core::Client::open(environment(), *store::ProfileFolder::lock(disk.path()), passphrase());
    if (!client || !isUp())
        return false;
    m_client = *std::move(client);
    connect(&m_client->connectivity(), &core::Connectivity::statusChanged, this, [this](const auto& status) {
        if (status.cause && core::isLie(status.cause->code))
            m_scene.note(label, u"raises the alarm"_s, QString::number(static_cast<int>(status.cause->code)));
        if (status.cause && status.cause->code == ErrorCode::Removed && isUp()) {
            m_scene.note(label, u"finds that it was unlinked"_s);
            throwAway();
        }
    });
    if (started)
        started();
    m_client->connectivity().start();
    return true;
}

void Computer::cutOff() {
    for (Cable& cable : m_exchange.cables) {
        if (&cable.owner == this)
            cable.up.close();
    }
}

void Computer::halt() {
    m_client.reset();
}

std::unique_ptr<core::Wire> Computer::dial(const protocol::ServerAddress& /*address*/,
                                           const core::Credentials& credentials) const {
    Cable& cable = m_exchange.cables.emplace_back(m_scene, *this, publicHalfOf(m_scene.crypto, credentials));
    return std::make_unique<CableWire>(m_exchange, cable, m_scene.dice.upTo(40ms));
}

void Computer::fetchAuthority(QObject& owner, const crypto::Provider& /*crypto*/,
                              const protocol::ServerAddress& /*address*/, const crypto::Digest& /*hash*/,
                              Duration /*timeout*/, core::Callback<QByteArray> done) const {
    QTimer::singleShot(10ms, &owner, [this, done = std::move(done)] { done(m_exchange.authority); });
}

} // namespace sotto::simulation
