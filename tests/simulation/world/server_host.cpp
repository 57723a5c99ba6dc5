#include "tests/simulation/world/server_host.h"

#include "common/protocol/invite_link.h"
#include "common/protocol/requests.h"
#include "server/routing/router.h"
#include "server/storage/sqlite/folder_chunk_store.h"
#include "server/storage/sqlite/sqlite_store.h"

#include <map>
#include <set>

namespace sotto::simulation {
namespace {

Result<> nameFounder(server::Store& store, const QString& user) {
    return store.write([&] {
        if (!store.team().id())
            store.settings().setFounder(*store.accounts().ownerOfName(*server::UserName::from(user)));
    });
}

} // namespace

/// Runs each piece of work some time after it was posted, and reports it some time after that.
template <typename State>
class DelayedRunner final : public server::Runner<State> {
public:
    DelayedRunner(Scene& scene, State& state, const std::function<void()>& afterEach)
        : m_scene(scene), m_state(state) {
        m_timer.setSingleShot(true);
        m_timer.callOnTimeout([this, afterEach] {
            const std::function<void()> step = std::move(m_steps.front());
            m_steps.pop_front();
            step();
            schedule();
            afterEach();
        });
    }

    void post(std::function<void(State&)> work, std::function<void()> done) override {
        m_steps.emplace_back([this, work = std::move(work)] { work(m_state); });
        m_steps.push_back(std::move(done));
        schedule();
    }

private:
    void schedule() {
        if (!m_steps.empty() && !m_timer.isActive())
            m_timer.start(m_scene.dice.upTo(12ms));
    }

    Scene& m_scene;
    State& m_state;
    std::deque<std::function<void()>> m_steps;
    QTimer m_timer;
};

class CableLink final : public server::Link {
public:
    /// It calls `stir` when it gets input or is closed.
    CableLink(Exchange& exchange, Cable& cable, server::Router& router, std::function<void()> stir)
        : m_exchange(exchange), m_cable(cable), m_router(router), m_stir(std::move(stir)),
          m_session(router.open(*this)) {}

    ~CableLink() override {
        m_cable.up.receiver = nullptr;
        m_router.closed(m_session);
    }

    bool isClosed() const { return m_closed; }
    bool hasInput() const { return !m_input.empty(); }

    void take(const QByteArray& frame) {
        m_input.push_back(frame);
        m_stir();
    }

    void feedRouter() {
        for (; !m_input.empty() && m_session->acceptsInput(); m_input.pop_front()) {
            if (m_input.front().isEmpty())
                m_session->close();
            else
                m_router.receive(m_session, **protocol::peekFrame(m_input.front(), protocol::MaxFrameSize));
        }
    }

    void send(ByteView frames) override {
        while (!frames.isEmpty()) {
            const qsizetype size = (*protocol::peekFrame(frames, protocol::MaxFrameSize))->wireSize();
            if (m_exchange.overhear)
                m_exchange.overhear(m_cable, frames.first(size));
            if (m_exchange.meddler != nullptr)
                m_exchange.meddler->toClient(m_cable, frames.first(size).toByteArray());
            else
                m_cable.down.push(frames.first(size).toByteArray());
            frames = frames.sliced(size);
        }
    }

    void close() override {
        m_closed = true;
        m_stir();
        m_cable.down.close();
    }

    qsizetype unsentBytes() const override { return 0; }
    void resume() override {}
    QByteArray peerKey() const override { return m_cable.peerKey; }
    bool peerIsCertified() const override { return !m_cable.peerKey.isEmpty(); }

private:
    Exchange& m_exchange;
    Cable& m_cable;
    server::Router& m_router;
    std::function<void()> m_stir;
    server::SessionPtr m_session;
    std::deque<QByteArray> m_input;
    bool m_closed = false;
};

class ServerHost::Process {
public:
    using StorePointer = std::unique_ptr<server::SqliteStore>;

    Process(ServerHost& host, StorePointer store, StorePointer fileStore, server::Snapshot snapshot)
        : m_scene(host.m_scene), m_exchange(host.m_exchange), m_store(std::move(store)),
          m_files(std::move(fileStore),
                  std::make_unique<server::FolderChunkStore>(host.disk.path() + "/files"_L1)),
          m_router(m_scene.crypto, host, m_storeRunner, m_fileRunner, host.policy, std::move(snapshot)) {
        m_ticker.callOnTimeout([this] {
            m_router.tick(m_scene.elapsed());
            settle();
        });
        m_ticker.start(server::Router::TickInterval);
    }

    server::Store& store() { return *m_store; }

    void accept(Cable& cable) {
        const int number = ++m_accepted;
        const auto stir = [this, number] { m_stirred.insert(number); };
        CableLink& link = m_links.try_emplace(number, m_exchange, cable, m_router, stir).first->second;
        cable.up.receiver = [this, &cable, &link](const QByteArray& frame) {
            if (frame.size() > protocol::FrameHeaderSize) {
                m_exchange.lastTraffic = m_scene.elapsed();
                if (!frame.contains(ByteView(protocol::op::FetchPrekeys)))
                    m_exchange.lastProgress = m_scene.elapsed();
            }
            if (m_exchange.overhear && !frame.isEmpty())
                m_exchange.overhear(cable, frame);
            if (frame.isEmpty() || m_exchange.meddler == nullptr ||
                m_exchange.meddler->fromClient(cable, frame))
                link.take(frame);
            settle();
        };
    }

private:
    void settle() {
        for (const int number : m_stirred)
            m_links.at(number).feedRouter();
        std::erase_if(m_stirred, [this](int number) {
            const CableLink& link = m_links.at(number);
            return link.isClosed() ? m_links.erase(number) > 0 : !link.hasInput();
        });
        m_router.settle();
    }

    Scene& m_scene;
    Exchange& m_exchange;
    StorePointer m_store;
    server::FileStore m_files;
    DelayedRunner<server::Store> m_storeRunner{m_scene, *m_store, [this] { settle(); }};
    DelayedRunner<server::FileStore> m_fileRunner{m_scene, m_files, [this] { settle(); }};
    server::Router m_router;
    int m_accepted = 0;
    std::set<int> m_stirred;
    std::map<int, CableLink> m_links;
    QTimer m_ticker;
};

ServerHost::ServerHost(Scene& scene, Exchange& exchange) : Party(scene, exchange, u"server"_s) {
    QLoggingCategory::setFilterRules(u"sotto.server.info=false"_s);
}

ServerHost::~ServerHost() = default;

QString ServerHost::invite(bool isForFounder) {
    const crypto::Provider& crypto = m_scene.crypto;
    const auto token = crypto.randomId<protocol::InviteToken>();
    server::Store& store = m_process->store();
    const auto added = store.write([&] {
        store.invites().add(crypto.sha256({token}), 1, now() + 1h);
        if (isForFounder)
            store.settings().setFounder(crypto.sha256({token}));
    });
    if (!added)
        return {};
    return protocol::InviteLink{
        {u"server.invalid"_s, protocol::DefaultPort}, crypto.sha256({m_exchange.authority}), token}
        .toString();
}

std::optional<protocol::AccountId> ServerHost::accountOf(const QString& user) const {
    return isUp() && m_process ? m_process->store().accounts().ownerOfName(*server::UserName::from(user))
                               : std::nullopt;
}

bool ServerHost::boot() {
    const QString path = disk.path() + "/server.db"_L1;
    auto store = server::SqliteStore::open(path);
    if (store && !founder.isEmpty() && !nameFounder(**store, founder))
        return false;
    if (store && isRestoredByCommand) {
        const auto marked = (*store)->write([&] { (*store)->markAsRestored(m_scene.crypto, now()); });
        if (!marked || !isUp())
            return false;
        isRestoredByCommand = false;
    }
    auto snapshot = store ? server::Snapshot::load(**store, m_scene.crypto) : store.error();
    auto fileStore = snapshot ? server::SqliteStore::open(path) : snapshot.error();
    if (!fileStore || !isUp())
        return false;
    m_exchange.authority = snapshot->authority.certificate();
    m_process =
        std::make_unique<Process>(*this, *std::move(store), *std::move(fileStore), *std::move(snapshot));
    m_exchange.accept = [this](Cable& cable) { m_process->accept(cable); };
    return true;
}

void ServerHost::cutOff() {
    m_exchange.accept = nullptr;
    for (Cable& cable : m_exchange.cables)
        cable.down.close();
}

void ServerHost::halt() {
    m_process.reset();
}

} // namespace sotto::simulation
