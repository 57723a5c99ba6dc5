#include "client/gui/state/core_thread.h"

#include "client/core/api/connectivity.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/enrolment.h"
#include "client/core/api/files.h"
#include "client/core/api/keychain.h"
#include "client/core/api/search.h"
#include "client/core/api/types.h"
#include "client/core/api/typing.h"

namespace sotto::gui {
namespace {

constexpr auto JoinTimeout = 30s;
constexpr auto LongestFarewell = 3s;

} // namespace

std::shared_ptr<SecretBytes> shareSecret(const QString& passphrase) {
    return std::make_shared<SecretBytes>(SecretBytes::fromPassphrase(passphrase));
}

CoreThread::CoreThread(const core::Environment& environment, std::shared_ptr<store::ProfileFolder> folder)
    : m_proxy(folder->path()), m_network(core::tlsNetworkWith(m_proxy)),
      m_environment{environment.crypto, environment.clock, *m_network}, m_folder(std::move(folder)) {
    m_thread.setObjectName(u"core"_s);
    m_worker.moveToThread(&m_thread);
    m_thread.start();
}

CoreThread::~CoreThread() {
    toCore([this] { stop(); });
    m_thread.wait();
}

core::Enrolment& CoreThread::newEnrolment(const std::shared_ptr<SecretBytes>& passphrase) {
    const auto finish = [this, passphrase](const Result<QString>& joined) {
        toCore([this, passphrase, joined] {
            m_enrolment.reset();
            if (joined)
                openClient(*passphrase);
            else
                toWindow([this, joined] { Q_EMIT joinFailed(joined.error()); });
        });
    };
    m_enrolment =
        std::make_unique<core::Enrolment>(m_environment, m_folder, passphrase->clone(), JoinTimeout, finish);
    connect(m_enrolment.get(), &core::Enrolment::progressed, this, &CoreThread::joinProgressed);
    connect(m_enrolment.get(), &core::Enrolment::codeReady, this, &CoreThread::joinCodeReady);
    return *m_enrolment;
}

void CoreThread::join(const QString& link, const QString& name, const QString& passphrase,
                      const core::RecoveryChoice& choice) {
    toCore([this, link, name, choice, secret = shareSecret(passphrase)] {
        if (core::Enrolment::isDeviceLink(link))
            newEnrolment(secret).link(link);
        else if (core::Enrolment::isRecoveryLink(link))
            newEnrolment(secret).recover(link, choice);
        else
            newEnrolment(secret).join(link, name);
    });
}

void CoreThread::restore(const QString& path, const QString& server, const QString& passphrase) {
    toCore([this, path, server, secret = shareSecret(passphrase)] {
        newEnrolment(secret).restore(path, server);
    });
}

void CoreThread::open(const QString& passphrase) {
    toCore([this, secret = shareSecret(passphrase)] { openClient(*secret); });
}

bool CoreThread::openWithKeychain(QObject& asker, const std::function<void()>& refused) {
    return core::Keychain::unlock(m_environment, *m_folder, 60s, asker,
                                  [this, refused](const core::Keychain::Key& key) {
                                      if (key)
                                          toCore([this, key] { openClient(*key); });
                                      else
                                          refused();
                                  });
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

template <typename Key>
void CoreThread::openClient(const Key& key) {
    // The keychain and the passphrase may both answer.
    if (m_client)
        return;
    auto client = core::Client::open(m_environment, m_folder, key);
    const auto chats = client ? (*client)->conversations().chats() : client.error();
    if (!chats) {
        toWindow([this, chats] { Q_EMIT openFailed(chats.error()); });
        return;
    }
    m_client = std::move(*client);
    const auto place = m_client->conversations().place();
    toWindow(
        [this, profile = OpenProfile{m_client->name(), *chats, place ? Place::decode(*place) : Place()}] {
            m_status = {};
            Q_EMIT opened(profile);
        });
    forwardSignals();
    m_client->connectivity().start();
}

void CoreThread::forwardSignals() {
    const core::Changes* changes = &m_client->changes();
    connect(changes, &core::Changes::entriesAdded, this, &CoreThread::entriesAdded);
    connect(changes, &core::Changes::deliveriesChanged, this, &CoreThread::deliveriesChanged);
    connect(changes, &core::Changes::entriesUpdated, this, &CoreThread::entriesUpdated);
    connect(changes, &core::Changes::entriesRemoved, this, &CoreThread::entriesRemoved);
    connect(changes, &core::Changes::accountChanged, this, &CoreThread::accountChanged);
    connect(&m_client->typing(), &core::Typing::typing, this, &CoreThread::typing);
    const core::Files* files = &m_client->files();
    connect(files, &core::Files::transferChanged, this, &CoreThread::transferChanged);
    connect(files, &core::Files::statusChanged, this, &CoreThread::fileStatusChanged);
    connect(files, &core::Files::quotaNear, this, &CoreThread::quotaNear);
    connect(files, &core::Files::fetchHeldUp, this, &CoreThread::fetchHeldUp);
    connect(files, &core::Files::uploadLost, this, &CoreThread::uploadLost);
    connect(&m_client->devices(), &core::Devices::linkReady, this, &CoreThread::linkReady);
    connect(&m_client->devices(), &core::Devices::linkCodeReady, this, &CoreThread::linkCodeReady);
    connect(&m_client->devices(), &core::Devices::linkTaken, this, &CoreThread::linkTaken);
    connect(changes, &core::Changes::teamChanged, this, &CoreThread::teamChanged);
    connect(changes, &core::Changes::problem, this, &CoreThread::problem);
    connect(changes, &core::Changes::chatChanged, changes, [this](const QString& name) {
        toWindow([this, chat = readChat(*m_client, name)] {
            if (chat)
                Q_EMIT chatChanged(*chat);
            else
                Q_EMIT problem(chat.error());
        });
    });
    connect(&m_client->search(), &core::Search::indexing, this, &CoreThread::indexing);
    connect(&m_client->directory(), &core::Directory::presenceChanged, this, &CoreThread::presenceChanged);
    connect(&m_client->connectivity(), &core::Connectivity::statusChanged, this,
            [this](const core::ConnectionStatus& status) {
                m_status = status;
                Q_EMIT statusChanged(status);
            });
}

void CoreThread::stop() {
    const auto finish = [this] {
        toCore([this] {
            m_enrolment.reset();
            m_client.reset();
            m_thread.quit();
        });
    };
    if (!m_client || m_client->connectivity().status().state != core::ConnectionStatus::State::Online ||
        m_client->connectivity().isIdle()) {
        finish();
        return;
    }
    const core::Connectivity* connectivity = &m_client->connectivity();
    connect(connectivity, &core::Connectivity::idle, connectivity, finish);
    QTimer::singleShot(LongestFarewell, connectivity, finish);
}

core::Chat emptyNotes(const QString& ownName) {
    return {.contact = {.name = ownName, .state = core::ContactState::Accepted, .isUser = true}};
}

Result<core::Chat> readChat(core::Client& client, const QString& name) {
    const auto chat = client.conversations().chat(name);
    if (chat && !*chat && name == client.name())
        return emptyNotes(name);
    if (chat.is(ErrorCode::UnknownUser) || (chat && !*chat && core::isGroupId(name)))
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
