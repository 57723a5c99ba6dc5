#pragma once

#include "client/cli/invocation.h"
#include "client/core/api/client.h"
#include "client/core/api/keychain.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QPointer>
#include <QTimer>

namespace sotto::cli {

enum class PassphraseUse : std::uint8_t { Unlock, Choose, Replace };

/// One run of one command: its profile, its patience with the server, its output and its exit code.
class Job : public QObject {
    Q_OBJECT

public:
    using Step = std::function<void()>;

    Job(const core::Environment& environment, Invocation invocation);
    /// Runs on the profile that `parent` has open, and keeps its results instead of printing them.
    Job(Job& parent, Invocation invocation);

    /// Runs the command, after asking the keychain if no passphrase was given and the profile uses one.
    void start();

    const core::Environment& environment() const { return m_environment; }
    const Invocation& invocation() const { return m_invocation; }
    QString argument(qsizetype index) const { return m_invocation.arguments.value(index); }

    // These end the job if they fail.
    /// In normal form. Nothing if the job has ended for want of one.
    std::optional<SecretBytes> readPassphrase(PassphraseUse use);
    /// With `passphrase`, it asks for one even if the keychain could do, and leaves it there.
    [[nodiscard]] bool openProfile(SecretBytes* passphrase = nullptr);
    [[nodiscard]] bool openProfile(std::shared_ptr<store::ProfileFolder> folder,
                                   const SecretBytes& passphrase);
    core::Client& client() { return *m_client; }

    /// Connects, and runs `step` once all that was waiting on the server has been taken in.
    void whenCaughtUp(Step step);
    /// Runs `step` once the server has stored all that it will take of the outbox, and all acknowledgements.
    void whenSettled(Step step);
    void finishWhenSettled();

    /// Runs `request` when caught up, and again if the connection ends before the answer.
    template <typename T>
    void ask(const std::function<void(core::Callback<T>)>& request, const core::Callback<T>& answered) {
        whenCaughtUp([=, this] {
            request([=, this, alive = QPointer(this)](const Result<T>& result) {
                if (!alive || isOver())
                    return;
                if (result.is(ErrorCode::Disconnected))
                    ask(request, answered);
                else
                    answered(result);
            });
        });
    }

    /// `step` runs, in place of an exit with 75, if the server stays silent. Earlier steps are dropped.
    void onSilence(Step step) { m_onSilence = std::move(step); }
    /// Silence counts only while the job is waiting for the server, as it is at first.
    void setWaiting(bool waiting);
    Error silence() const;

    /// Buffers one result, as `object` with --json and as `plain` without.
    void print(const QJsonObject& object, const QString& plain);
    void useJson() { m_invocation.json = true; }
    const QJsonArray& results() const { return m_results; }
    /// Ends the job unless all that was printed has been written.
    [[nodiscard]] bool flush();

    /// The command's result lacks at least this many damaged rows, which finish() says.
    void noteSkipped(const Result<qint64>& rows);
    /// Says how many damaged rows were met or skipped, unless it has.
    void reportDamage();

    /// Ends the job with the error, if there is one.
    template <typename T>
    [[nodiscard]] bool check(const Result<T>& result) {
        if (!result)
            fail(result.error());
        return static_cast<bool>(result);
    }
    void fail(const Error& error);
    /// For an error after which the command's messages are in the outbox.
    void leaveInOutbox(const Error& error);
    void finish(ExitCode code, const QString& errorLine = {});
    bool isOver() const { return m_over; }

Q_SIGNALS:
    void finished(sotto::cli::ExitCode code, const QString& errorLine);

private:
    bool askKeychain();
    bool adopt(Result<std::unique_ptr<core::Client>> client);
    void watchSession();
    void reportNotices();
    bool hasSentAll() const;
    void runWaitingStep();
    void handleSilence();

    core::Environment m_environment;
    Invocation m_invocation;
    std::shared_ptr<core::Client> m_client;
    core::Keychain::Key m_keychainKey;
    /// Follows "Wrong passphrase".
    QString m_passphraseHint;
    bool m_isPiped = false;
    QJsonArray m_results;
    QTimer m_silence;
    Step m_onSilence;
    Step m_waitingStep;
    bool m_stepNeedsIdleOutbox = false;
    QString m_output;
    qint64 m_skipped = 0;
    qint64 m_damageReported = 0;
    bool m_started = false;
    bool m_over = false;
};

} // namespace sotto::cli
