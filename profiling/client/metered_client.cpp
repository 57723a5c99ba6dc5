#include "profiling/client/metered_client.h"

#include "client/core/api/connectivity.h"
#include "profiling/client/stage.h"
#include "profiling/harness/suite.h"

#include <QEventLoop>
#include <QTimer>

namespace sotto::bench {
namespace {

class MeteredWire final : public core::Wire {
public:
    MeteredWire(std::unique_ptr<core::Wire> wire, const MeteredClient& meter)
        : m_wire(std::move(wire)), m_meter(meter) {
        connect(m_wire.get(), &Wire::secured, this, &Wire::secured);
        connect(m_wire.get(), &Wire::readable, this, &Wire::readable);
        connect(m_wire.get(), &Wire::wrote, this, &Wire::wrote);
        connect(m_wire.get(), &Wire::failed, this, &Wire::failed);
    }

    void write(const QByteArray& bytes) override {
        m_meter.sent += bytes.size();
        m_wire->write(bytes);
    }
    void readInto(QByteArray& input) override {
        const qsizetype before = input.size();
        m_wire->readInto(input);
        m_meter.received += input.size() - before;
    }
    qint64 backlog() const override { return m_wire->backlog(); }
    QHostAddress peerAddress() const override { return m_wire->peerAddress(); }
    void hangUp() override { m_wire->hangUp(); }

private:
    std::unique_ptr<core::Wire> m_wire;
    const MeteredClient& m_meter;
};

} // namespace

MeteredClient::MeteredClient(const crypto::Provider& crypto, const QString& folder)
    : m_client(
          valueOf(core::Client::open({crypto, m_clock, *this}, valueOf(store::ProfileFolder::lock(folder)),
                                     SecretBytes::fromPassphrase(StagePassphrase)))) {}

std::unique_ptr<core::Wire> MeteredClient::dial(const protocol::ServerAddress& address,
                                                const core::Credentials& credentials) const {
    return std::make_unique<MeteredWire>(core::tlsNetwork().dial(address, credentials), *this);
}

double MeteredClient::goOnline() {
    core::Connectivity& connectivity = m_client->connectivity();
    const QObject listener;
    QElapsedTimer online;
    await([&](const core::Callback<>& done) {
        QObject::connect(&connectivity, &core::Connectivity::statusChanged, &listener,
                         [&online] { online.start(); });
        QObject::connect(&connectivity, &core::Connectivity::caughtUp, &listener, [done] { done({}); });
        connectivity.start();
    });
    return static_cast<double>(online.nsecsElapsed()) / 1e9;
}

void MeteredClient::await(const std::function<void(core::Callback<>)>& start) {
    QEventLoop loop;
    Result<> outcome = ErrorCode::Unreachable;
    start([&](const Result<>& result) {
        outcome = result;
        loop.quit();
    });
    QTimer::singleShot(10min, &loop, &QEventLoop::quit);
    loop.exec();
    valueOf(outcome);
}

} // namespace sotto::bench
