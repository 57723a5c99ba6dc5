#pragma once

#include "client/core/api/client.h"
#include "client/core/api/enrolment.h"
#include "client/core/api/types.h"
#include "client/gui/state/place.h"

#include <QPointer>
#include <QThread>

namespace sotto::gui {

/// What the window starts from.
struct OpenProfile {
    QString ownName;
    QList<core::Chat> chats;
    /// Where it was left.
    Place place;
};

/// Runs the client core on a thread of its own. The object itself belongs to the window's thread, where its
/// signals and all answers arrive, in the order in which the core produced them. Work runs in the order in
/// which it was given, and the destructor lets all of it finish.
class CoreThread : public QObject {
    Q_OBJECT

    /// Keeps a parameter out of type deduction, so that it takes a lambda.
    template <typename T>
    using Given = std::type_identity_t<T>;

public:
    CoreThread(const core::Environment& environment, std::shared_ptr<store::ProfileFolder> folder);
    /// While online, it gives the outbox a moment to reach the server.
    ~CoreThread() override;

    /// These two end in joinFailed(), or go on as open() does. A device link needs no name, and a recovery
    /// link takes `choice` instead.
    void join(const QString& link, const QString& name, const QString& passphrase,
              const core::RecoveryChoice& choice = {});
    void restore(const QString& path, const QString& server, const QString& passphrase);
    /// Ends in opened() or openFailed().
    void open(const QString& passphrase);
    /// False if the keychain is turned off. Otherwise it goes on as open() does, if the keychain gives the
    /// key while `asker` exists, and else calls `refused`.
    bool openWithKeychain(QObject& asker, const std::function<void()>& refused);
    /// Closes the profile, which wipes its keys. Work given from now until the next open() is dropped.
    void close();

    const core::Environment& environment() const { return m_environment; }
    const QString& profileFolder() const { return m_folder->path(); }
    core::ProxySetting& proxy() { return m_proxy; }
    const core::ConnectionStatus& status() const { return m_status; }
    bool isOnline() const { return m_status.state == core::ConnectionStatus::State::Online; }

    /// Runs `work` on the core's thread, so it must capture values only.
    void run(std::function<void(core::Client&)> work);
    /// As run(), and reports a failure through problem().
    void attempt(const std::function<Result<>(core::Client&)>& work);

    /// As run(), for work that answers through a callback. `done` gets the answer if `receiver` still exists.
    template <typename T = std::monostate>
    void ask(QObject* receiver, const Given<std::function<void(core::Client&, core::Callback<T>)>>& work,
             const Given<core::Callback<T>>& done) {
        run([this, work, done, guard = QPointer(receiver)](core::Client& client) {
            work(client, [this, done, guard](const Result<T>& result) {
                toWindow([done, guard, result] {
                    if (guard)
                        done(result);
                });
            });
        });
    }

    /// As ask(), for work that returns its answer.
    template <typename T = std::monostate>
    void call(QObject* receiver, const Given<std::function<Result<T>(core::Client&)>>& work,
              const Given<core::Callback<T>>& done) {
        ask<T>(
            receiver, [work](core::Client& client, const core::Callback<T>& answer) { answer(work(client)); },
            done);
    }

Q_SIGNALS:
    void joinProgressed(sotto::core::EnrolmentStep step, int percent);
    /// On the device that is being linked.
    void joinCodeReady(const QString& code);
    void joinFailed(const sotto::Error& error);
    void opened(const sotto::gui::OpenProfile& profile);
    void openFailed(const sotto::Error& error);

    void statusChanged(const sotto::core::ConnectionStatus& status);
    void presenceChanged(const QList<sotto::core::User>& users);
    void entriesAdded(const QList<sotto::core::Entry>& entries);
    void entriesUpdated(const QList<sotto::core::Entry>& entries);
    void entriesRemoved(const QList<sotto::core::Entry>& entries);
    void typing(const QString& conversation, const QString& name);
    void transferChanged(const sotto::core::Transfer& transfer);
    void fileStatusChanged(const QString& message);
    void quotaNear(const sotto::Error& warning);
    void fetchHeldUp(const sotto::Error& cause);
    void uploadLost(const sotto::core::ListedFile& upload);
    void accountChanged();
    void teamChanged();
    void linkReady(const QString& link);
    void linkCodeReady(const QString& code);
    void linkTaken();
    void deliveriesChanged(const QList<sotto::core::DeliveryChange>& changes);
    /// Also for a person with whom there is no entry or draft yet.
    void chatChanged(const sotto::core::Chat& chat);
    void indexing(int percent);
    void problem(const sotto::Error& error);

private:
    void toCore(std::function<void()> task);
    void toWindow(std::function<void()> task);

    // These run on the core's thread.
    core::Enrolment& newEnrolment(const std::shared_ptr<SecretBytes>& passphrase);
    template <typename Key>
    void openClient(const Key& key);
    void forwardSignals();
    void stop();

    core::ConnectionStatus m_status;
    QThread m_thread;
    core::ProxySetting m_proxy;
    const std::unique_ptr<core::Network> m_network;
    const core::Environment m_environment;
    const std::shared_ptr<store::ProfileFolder> m_folder;

    // Only the core's thread touches these.
    QObject m_worker;

    std::unique_ptr<core::Enrolment> m_enrolment;
    std::unique_ptr<core::Client> m_client;
};

/// Queued work must be copyable, and secrets are not.
std::shared_ptr<SecretBytes> shareSecret(const QString& passphrase);

template <typename T>
Result<> withoutValue(const Result<T>& result) {
    return result ? Result<>() : result.error();
}

/// The user's chat with themselves, before it has a row.
core::Chat emptyNotes(const QString& ownName);
/// The chat with `name`, which is empty if there is none yet. Call it on the core's thread.
Result<core::Chat> readChat(core::Client& client, const QString& name);

} // namespace sotto::gui
