#include "client/gui/bridge/core_thread.h"

#include "client/core/changes.h"
#include "client/core/contacts.h"
#include "client/core/conversations.h"
#include "client/core/delivery/courier.h"
#include "client/core/directory.h"
#include "client/core/session.h"

namespace sotto::gui {
namespace {

constexpr auto JoinTimeout = 30s;
constexpr auto LongestFarewell = 3s;

/// Queued tasks must be copyable, and secrets are not.
std::shared_ptr<SecretBytes> shareSecret(const QString& passphrase) {
    return std::make_shared<SecretBytes>(SecretBytes::fromPassphrase(passphrase));
}

} // namespace

CoreThread::CoreThread(const core::Environment& environment, std::shared_ptr<store::ProfileFolder> folder)
    : m_environment(environment), m_folder(std::move(folder)) {
    m_thread.setObjectName(u"core"_s);
    m_worker.moveToThread(&m_thread);
    m_thread.start();
}

CoreThread::~CoreThread() {
    toCore([this] { stop(); });
    m_thread.wait();
}

void CoreThread::join(const QString& link, const QString& name, const QString& passphrase) {
    toCore([this, link, name, secret = shareSecret(passphrase)] {
        m_joiner = std::make_unique<core::Joiner>(m_environment, m_folder);
        connect(m_joiner.get(), &core::Joiner::progressed, this, &CoreThread::joinProgressed);
        m_joiner->start(link, name, secret->clone(), JoinTimeout,
                        [this, secret](const Result<QString>& joined) {
                            toCore([this, secret, joined] {
                                m_joiner.reset();
                                if (joined)
                                    openClient(*secret);
                                else
                                    toWindow([this, joined] { Q_EMIT joinFailed(joined.error()); });
                            });
                        });
    });
}

void CoreThread::open(const QString& passphrase) {
    toCore([this, secret = shareSecret(passphrase)] { openClient(*secret); });
}

void CoreThread::close() {
    toCore([this] { m_client.reset(); });
}

void CoreThread::run(std::function<void(core::Client&)> work) {
    toCore([this, work = std::move(work)] {
        if (m_client)
            work(*m_client);
    });
}

void CoreThread::attempt(const std::function<Result<>(core::Client&)>& work) {
    call<>(this, work, [this](const Result<>& result) {
        if (!result)
            Q_EMIT problem(result.error());
    });
}

void CoreThread::toCore(std::function<void()> task) {
    QMetaObject::invokeMethod(&m_worker, std::move(task), Qt::QueuedConnection);
}

void CoreThread::toWindow(std::function<void()> task) {
    QMetaObject::invokeMethod(this, std::move(task), Qt::QueuedConnection);
}

void CoreThread::openClient(const SecretBytes& passphrase) {
    auto client = core::Client::open(m_environment, m_folder, passphrase);
    const auto chats = client ? (*client)->conversations().chats() : client.error();
    if (!chats) {
        toWindow([this, chats] { Q_EMIT openFailed(chats.error()); });
        return;
    }
    m_client = std::move(*client);
    toWindow([this, name = m_client->name(), chats] {
        m_status = {};
        Q_EMIT opened(name, *chats);
    });
    forwardSignals();
    m_client->session().start();
}

void CoreThread::forwardSignals() {
    const core::Changes* changes = &m_client->changes();
    connect(changes, &core::Changes::entriesAdded, this, &CoreThread::entriesAdded);
    connect(changes, &core::Changes::deliveriesChanged, this, &CoreThread::deliveriesChanged);
    connect(changes, &core::Changes::problem, this, &CoreThread::problem);
    connect(changes, &core::Changes::chatChanged, changes, [this](const QString& name) {
        toWindow([this, chat = readChat(*m_client, name)] {
            if (chat)
                Q_EMIT chatChanged(*chat);
            else
                Q_EMIT problem(chat.error());
        });
    });
    connect(&m_client->directory(), &core::Directory::presenceChanged, this, &CoreThread::presenceChanged);
    connect(&m_client->session(), &core::Session::statusChanged, this,
            [this](const core::ConnectionStatus& status) {
                m_status = status;
                Q_EMIT statusChanged(status);
            });
}

void CoreThread::stop() {
    const auto finish = [this] {
        toCore([this] {
            m_joiner.reset();
            m_client.reset();
            m_thread.quit();
        });
    };
    if (!m_client || m_client->session().status().state != core::ConnectionStatus::State::Online ||
        m_client->courier().isIdle()) {
        finish();
        return;
    }
    core::Courier* courier = &m_client->courier();
    connect(courier, &core::Courier::idle, courier, finish);
    QTimer::singleShot(LongestFarewell, courier, finish);
}

Result<core::Chat> readChat(core::Client& client, const QString& name) {
    const auto chat = client.conversations().chat(name);
    if (chat.is(ErrorCode::UnknownUser))
        return core::Chat{.contact = {.name = name}};
    if (!chat)
        return chat.error();
    if (const std::optional<core::Chat>& found = *chat)
        return *found;
    const auto contact = client.contacts().find(name);
    if (!contact)
        return contact.error();
    return core::Chat{.contact = *contact};
}

} // namespace sotto::gui
