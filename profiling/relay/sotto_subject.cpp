#include "profiling/relay/sotto_subject.h"

#include "profiling/harness/suite.h"
#include "server/storage/sqlite/sqlite_store.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <sched.h>
#include <sys/prctl.h>

#include <csignal>

namespace sotto::bench {
namespace {

/// The size of a signed list of one device.
constexpr qsizetype DeviceListSize = 1280;

class SottoTalker final : public Talker {
public:
    SottoTalker(const Population& population, RawClient client)
        : m_population(population), m_client(std::move(client)) {
        m_client.require(protocol::op::Listen);
    }

    TlsClient& tls() override { return m_client.tls; }

    void send(int to, qint64 stamp) override {
        std::array<char, BodySize> body{};
        qToBigEndian(stamp, body.data());
        m_client.send(m_population.members.at(to).address, {body.data(), BodySize});
        ++m_unanswered;
    }

    void receive(const std::function<void(qint64)>& arrived) override {
        m_client.parseInput();
        takeAnswers();
        for (; !m_client.deliveries.empty(); m_client.deliveries.pop_front()) {
            const RawClient::Delivery& delivery = m_client.deliveries.front();
            m_client.acknowledge(delivery.handle);
            arrived(qFromBigEndian<qint64>(delivery.envelope.constData() + protocol::EnvelopeHeader::Size));
        }
    }

    void settle() override {
        m_client.require(protocol::op::Sync);
        takeAnswers();
        ensure(m_unanswered == 0, "The server left an envelope unanswered.");
    }

private:
    void takeAnswers() {
        for (; !m_client.answers.empty(); --m_unanswered)
            ensure(m_client.nextStatus() == protocol::SendStatus::Stored, "The server refused an envelope.");
    }

    const Population& m_population;
    RawClient m_client;
    int m_unanswered = 0;
};

protocol::DeviceAddress enrol(server::Store& store, const crypto::Provider& crypto, int user,
                              const crypto::Digest& key) {
    server::KeyedDeviceList devices{{}, crypto.randomId<protocol::AccountId>(), {key}};
    devices.list.devices.push_back({1});
    devices.list.encoded = QByteArray(DeviceListSize, '\0');
    store.accounts().add(server::UserName::from(u"u%1"_s.arg(user)).value_or(server::UserName()), devices);
    return {devices.account, 1};
}

} // namespace

Population::Population(const crypto::Provider& crypto, int memberCount, int registered) {
    const auto opened = server::SqliteStore::open(folder.filePath(u"server.db"_s));
    ensure(static_cast<bool>(opened), "Cannot make a database in the temporary folder. Set TMPDIR.");
    server::Store& store = **opened;
    const auto authority = crypto::CertificateAuthority::create();
    KeyForge forge(crypto);
    const auto written = store.write([&] {
        store.settings().setAuthority(authority);
        for (int user = 0; user < memberCount; ++user) {
            const ForgedKey key = forge.next();
            members.push_back({enrol(store, crypto, user, crypto.sha256({key.publicDer})),
                               {*authority.issueClient(key.publicDer), key.privateDer}});
        }
        for (int user = memberCount; user < registered; ++user)
            enrol(store, crypto, user, crypto.randomId<crypto::Digest>());
        store.log(crypto).complete();
    });
    ensure(static_cast<bool>(written), "Cannot write to the temporary folder. Free some space.");
}

void Population::copyTo(const QTemporaryDir& target) const {
    QFile copy(target.filePath(u"server.db"_s));
    ensure(QFile::copy(folder.filePath(u"server.db"_s), copy.fileName()), "Cannot copy the database.");
    // Or the first commit would wait for the whole copy.
    ensure(copy.open(QIODevice::ReadOnly) && ::fsync(copy.handle()) == 0, "Cannot sync the database.");
}

RawClient Population::connect(quint16 port, int user) const {
    RawClient client(port, members.at(user).credential);
    client.logIn();
    return client;
}

std::unique_ptr<Talker> Population::listen(quint16 port, int user) const {
    return std::make_unique<SottoTalker>(*this, connect(port, user));
}

ServerRun::ServerRun(const QString& folder, const QStringList& options, std::optional<int> core) {
    QElapsedTimer timer;
    timer.start();
    m_process.setChildProcessModifier([core] {
        if (core)
            pinToCore(*core);
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
    m_process.start(program(),
                    QStringList{u"run"_s, u"--data"_s, folder, u"--listen"_s, u"127.0.0.1:0"_s} + options);
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(std::chrono::milliseconds(Patience).count()))
            throw Failure(u"sotto-server did not start: "_s +
                          QString::fromUtf8(m_process.readAllStandardError()).simplified());
    }
    m_port = m_process.readLine().split(':').back().trimmed().toUShort();
    m_startSeconds = static_cast<double>(timer.nsecsElapsed()) / 1e9;
}

ServerRun::~ServerRun() {
    m_process.kill();
    m_process.waitForFinished();
}

QString ServerRun::program() {
    return QCoreApplication::applicationDirPath() + u"/sotto-server"_s;
}

SottoSubject::SottoSubject(const Population& population, int core) : m_population(population) {
    population.copyTo(m_folder);
    m_run.emplace(m_folder.path(), QStringList(), core);
}

protocol::InviteLink inviteFrom(const QString& dataPath, int uses) {
    QProcess command;
    command.start(ServerRun::program(),
                  {u"invite"_s, u"--data"_s, dataPath, u"--uses"_s, QString::number(uses)});
    command.waitForFinished();
    return valueOf(protocol::InviteLink::parse(QString::fromUtf8(command.readAllStandardOutput()).trimmed()));
}

void pinToCore(int core) {
    cpu_set_t cores{};
    CPU_SET(core, &cores);
    ::sched_setaffinity(0, sizeof cores, &cores);
}

std::vector<int> usableCores() {
    cpu_set_t allowed{};
    ::sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed))
            cores.push_back(core);
    }
    return cores;
}

} // namespace sotto::bench
