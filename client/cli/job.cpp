#include "client/cli/job.h"

#include "client/cli/terminal.h"
#include "client/core/courier.h"
#include "client/core/inbox.h"
#include "client/core/wording.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace sotto::cli {
namespace {

/// Another attempt may well succeed.
bool isPassing(ErrorCode code) {
    return code == ErrorCode::Unreachable || code == ErrorCode::Disconnected ||
           code == ErrorCode::RateLimited || code == ErrorCode::ServerStorage;
}

/// The command that does what the sentence for this error asks.
QString commandFor(const Error& error) {
    switch (error.code) {
    case ErrorCode::NoProfile: return u"join LINK --name NAME"_s;
    case ErrorCode::UnknownUser: return u"users"_s;
    case ErrorCode::NotAContact: return "request "_L1 + error.detail;
    case ErrorCode::AwaitingYourAnswer: return "accept "_L1 + error.detail;
    case ErrorCode::Blocked: return "unblock "_L1 + error.detail;
    case ErrorCode::KeyChanged: return u"info %1, then trust %1"_s.arg(error.detail);
    default: return {};
    }
}

} // namespace

Job::Job(const core::Environment& environment, Invocation invocation)
    : m_environment(environment), m_invocation(std::move(invocation)) {
    m_silence.setSingleShot(true);
    connect(&m_silence, &QTimer::timeout, this, &Job::handleSilence);
}

bool Job::openProfile() {
    const Error missing{ErrorCode::NoProfile, m_invocation.profile};
    if (!QFileInfo::exists(m_invocation.profile))
        return check(Result<>(missing));
    const auto folder = store::ProfileFolder::lock(m_invocation.profile);
    if (!check(folder) || !check((*folder)->hasProfile() ? Result<>() : missing))
        return false;
    const auto passphrase = readPassphrase(m_invocation.passphraseFile, PassphraseUse::Unlock);
    if (!passphrase) {
        finish(ExitCode::Failed);
        return false;
    }
    return openProfile(*folder, *passphrase);
}

bool Job::openProfile(std::shared_ptr<store::ProfileFolder> folder, const SecretBytes& passphrase) {
    auto client = core::Client::open(m_environment, std::move(folder), passphrase);
    if (!check(client))
        return false;
    m_client = std::move(*client);
    return true;
}

void Job::watchSession() {
    core::Session& session = m_client->session();
    connect(&session, &core::Session::statusChanged, this, [this](const core::ConnectionStatus& status) {
        if (status.cause && !isPassing(status.cause->code))
            fail(*status.cause);
    });
    connect(&session, &core::Session::heard, this, [this, &session] {
        if (session.isOnline() && m_silence.isActive())
            setWaiting(true);
    });
    connect(&m_client->inbox(), &core::Inbox::caughtUp, this, &Job::runWaitingStep);
    connect(&m_client->courier(), &core::Courier::idle, this, &Job::runWaitingStep);
    setWaiting(true);
    session.start();
}

void Job::whenCaughtUp(Step step) {
    m_waitingStep = std::move(step);
    m_stepNeedsIdleOutbox = false;
    if (!std::exchange(m_started, true))
        watchSession();
    QTimer::singleShot(0, this, &Job::runWaitingStep);
}

void Job::whenSettled(Step step) {
    whenCaughtUp([this, step = std::move(step)] {
        m_client->session().sync([this, step](const Result<>& synced) {
            if (synced.is(ErrorCode::Disconnected) || !m_client->courier().isIdle())
                whenSettled(step);
            else if (!m_over)
                step();
        });
    });
    m_stepNeedsIdleOutbox = true;
}

void Job::finishWhenSettled() {
    // The command has done what it was for. What is left goes with the next one.
    onSilence([this] { finish(ExitCode::Done); });
    whenSettled([this] { finish(ExitCode::Done); });
}

void Job::runWaitingStep() {
    if (!m_over && m_waitingStep && m_client->inbox().isCaughtUp() &&
        (!m_stepNeedsIdleOutbox || m_client->courier().isIdle()))
        std::exchange(m_waitingStep, nullptr)();
}

void Job::setWaiting(bool waiting) {
    if (waiting)
        m_silence.start(m_invocation.timeout);
    else
        m_silence.stop();
}

Error Job::silence() const {
    const std::optional<Error>& cause = m_client->session().status().cause;
    if (cause && cause->code != ErrorCode::Disconnected)
        return *cause;
    return {ErrorCode::Unreachable, m_client->session().serverAddress().toString()};
}

void Job::handleSilence() {
    m_waitingStep = nullptr;
    if (m_onSilence)
        std::exchange(m_onSilence, nullptr)();
    else
        fail(silence());
}

void Job::print(const QJsonObject& object, const QString& plain) {
    m_output += m_invocation.json ? toJsonLine(object) : escapeControls(plain) + u'\n';
}

bool Job::flush() {
    if (printOutput(std::exchange(m_output, {})))
        return true;
    m_over = true;
    QCoreApplication::exit(static_cast<int>(ExitCode::Failed));
    return false;
}

void Job::fail(const Error& error) {
    const QString command = commandFor(error);
    finish(isPassing(error.code) ? ExitCode::TryLater : ExitCode::Failed,
           core::describe(error) + (command.isEmpty() ? QString() : u" (sotto-cli %1)"_s.arg(command)));
}

void Job::leaveInOutbox(const Error& error) {
    finish(ExitCode::TryLater,
           core::describe(error) +
               " Do not send again: it is in the outbox, and goes with the next command."_L1);
}

void Job::finish(ExitCode code, const QString& errorLine) {
    if (m_over || !flush())
        return;
    m_over = true;
    if (!errorLine.isEmpty())
        printError(errorLine);
    QCoreApplication::exit(static_cast<int>(code));
}

} // namespace sotto::cli
