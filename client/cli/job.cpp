#include "client/cli/job.h"

#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/files.h"
#include "client/core/api/integrity.h"
#include "client/core/api/types.h"
#include "client/core/api/wording.h"
#include "client/passphrase/rules.h"
#include "client/passphrase/source.h"

#include <QFileInfo>

namespace sotto::cli {
namespace {

/// After this the prompt is the quicker way in.
constexpr std::chrono::milliseconds KeychainPatience = 5s;

/// Another attempt may well succeed.
bool isPassing(ErrorCode code) {
    return code == ErrorCode::Unreachable || code == ErrorCode::ProxyFailed ||
           code == ErrorCode::Disconnected || code == ErrorCode::RateLimited ||
           code == ErrorCode::ServerStorage || code == ErrorCode::CatchingUp ||
           code == ErrorCode::RowsDamaged;
}

/// The command that does what the sentence for this error asks.
QString commandFor(const Error& error) {
    if (core::isLie(error.code))
        return u"log --accept goes on all the same"_s;
    switch (error.code) {
    case ErrorCode::NoProfile: return u"join LINK, which also takes a recovery link"_s;
    case ErrorCode::UnknownUser:
        return u"users; a group or room goes by the whole id in group list or room list"_s;
    case ErrorCode::BadProxy:
    case ErrorCode::NeedsProxy: return u"proxy URL"_s;
    case ErrorCode::NotAContact: return "request "_L1 + error.detail;
    case ErrorCode::AwaitingYourAnswer:
    case ErrorCode::GroupInvitationOpen: return "accept "_L1 + error.detail;
    case ErrorCode::UnknownGroup: return core::isRoomId(error.detail) ? u"room list"_s : u"group list"_s;
    case ErrorCode::RoomNotOpen: return u"room list --open"_s;
    case ErrorCode::RecoveryLinkExists: return u"recovery --replace LINK, or --lost"_s;
    case ErrorCode::RecoveryNeedsLink: return u"recover LINK, or recovery"_s;
    case ErrorCode::RecoveryContested: return u"recover LINK --new-key"_s;
    case ErrorCode::NoSuchDevice: return u"devices"_s;
    case ErrorCode::Blocked: return "unblock "_L1 + error.detail;
    case ErrorCode::KeyChanged: return u"info %1, then trust %1"_s.arg(error.detail);
    default: return {};
    }
}

QString lineFor(const Error& error) {
    const QString command = commandFor(error);
    return core::describe(error) + (command.isEmpty() ? QString() : u" (sotto-cli %1)"_s.arg(command));
}

} // namespace

Job::Job(const core::Environment& environment, Invocation invocation)
    : m_environment(environment), m_invocation(std::move(invocation)) {
    m_silence.setSingleShot(true);
    connect(&m_silence, &QTimer::timeout, this, &Job::handleSilence);
}

Job::Job(Job& parent, Invocation invocation) : Job(parent.m_environment, std::move(invocation)) {
    setParent(&parent);
    m_client = parent.m_client;
    m_isPiped = true;
}

void Job::start() {
    if (!m_invocation.passphraseFile.isEmpty() || qEnvironmentVariableIsSet(passphrase::Variable) ||
        !askKeychain())
        m_invocation.command->run(*this);
}

/// Whatever stands in the way here, openProfile() meets again and reports.
bool Job::askKeychain() {
    if (!QFileInfo::exists(m_invocation.profile))
        return false;
    const auto folder = store::ProfileFolder::lock(m_invocation.profile);
    return folder &&
           core::Keychain::unlock(m_environment, **folder, std::min(KeychainPatience, m_invocation.timeout),
                                  *this, [this](core::Keychain::Key key) {
                                      m_keychainKey = std::move(key);
                                      m_invocation.command->run(*this);
                                  });
}

std::optional<SecretBytes> Job::readPassphrase(PassphraseUse use) {
    const bool replaces = use == PassphraseUse::Replace;
    const char* variable = replaces ? "SOTTO_NEW_PASSPHRASE" : passphrase::Variable;
    const auto read = [&]() -> Result<passphrase::Phrase> {
        const auto source = passphrase::Source::open(
            replaces ? m_invocation.newPassphraseFile : m_invocation.passphraseFile, variable);
        if (!source)
            return source.error();
        if (!source->isAvailable())
            return Error{
                ErrorCode::EmptyPassphrase,
                u"There is no terminal to ask for the passphrase. Set %1 or use --%2passphrase-file."_s.arg(
                    QLatin1StringView(variable), replaces ? "new-"_L1 : ""_L1)};
        return use == PassphraseUse::Unlock ? source->toUnlock(u"Passphrase: "_s) : source->toChoose();
    };
    const auto phrase = read();
    if (!phrase) {
        finish(ExitCode::Failed, phrase.error().detail);
        return std::nullopt;
    }
    if (use == PassphraseUse::Unlock)
        m_passphraseHint = passphrase::unseenPartOf(phrase->text());
    return phrase->normalised();
}

bool Job::openProfile(SecretBytes* passphrase) {
    if (m_client)
        return true;
    const Error missing{ErrorCode::NoProfile, m_invocation.profile};
    if (!QFileInfo::exists(m_invocation.profile))
        return check(Result<>(missing));
    const auto folder = store::ProfileFolder::lock(m_invocation.profile);
    if (!check(folder) || !check((*folder)->hasProfile() ? Result<>() : missing))
        return false;
    if (const auto key = std::exchange(m_keychainKey, nullptr); key && passphrase == nullptr)
        return adopt(core::Client::open(m_environment, *folder, *key));
    const auto given = readPassphrase(PassphraseUse::Unlock);
    if (!given)
        return false;
    if (passphrase != nullptr)
        *passphrase = given->clone();
    return openProfile(*folder, *given);
}

bool Job::openProfile(std::shared_ptr<store::ProfileFolder> folder, const SecretBytes& passphrase) {
    return adopt(core::Client::open(m_environment, std::move(folder), passphrase));
}

bool Job::adopt(Result<std::unique_ptr<core::Client>> client) {
    if (!check(client))
        return false;
    m_client = std::move(*client);
    return true;
}

void Job::watchSession() {
    core::Connectivity& connectivity = m_client->connectivity();
    connect(&connectivity, &core::Connectivity::statusChanged, this,
            [this](const core::ConnectionStatus& status) {
                if (status.cause && !isPassing(status.cause->code))
                    fail(*status.cause);
            });
    connect(&connectivity, &core::Connectivity::heard, this, [this, &connectivity] {
        if (connectivity.isOnline() && m_silence.isActive())
            setWaiting(true);
    });
    connect(&connectivity, &core::Connectivity::caughtUp, this, &Job::runWaitingStep);
    connect(&connectivity, &core::Connectivity::idle, this, &Job::runWaitingStep);
    connect(&m_client->files(), &core::Files::idle, this, &Job::runWaitingStep);
    connect(&m_client->files(), &core::Files::moved, this, [this] {
        if (m_silence.isActive())
            setWaiting(true);
    });
    if (!m_isPiped) {
        watchTransfers(*this);
        // A command that follows may never finish.
        connect(&m_client->changes(), &core::Changes::accountChanged, this, [this] {
            if (!m_over && !m_silence.isActive())
                reportNotices();
        });
    }
    setWaiting(true);
    connectivity.start();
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
        m_client->connectivity().sync([this, alive = QPointer(this), step](const Result<>& synced) {
            if (!alive)
                return;
            if (synced.is(ErrorCode::Disconnected) || !hasSentAll())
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

bool Job::hasSentAll() const {
    return m_client->connectivity().isIdle() && m_client->files().isIdle();
}

void Job::runWaitingStep() {
    if (!m_over && m_waitingStep && m_client->connectivity().isCaughtUp() &&
        (!m_stepNeedsIdleOutbox || hasSentAll()))
        std::exchange(m_waitingStep, nullptr)();
}

void Job::setWaiting(bool waiting) {
    if (waiting)
        m_silence.start(m_invocation.timeout);
    else
        m_silence.stop();
}

Error Job::silence() const {
    const std::optional<Error>& cause = m_client->connectivity().status().cause;
    if (cause && cause->code != ErrorCode::Disconnected)
        return *cause;
    return {ErrorCode::Unreachable, m_client->connectivity().serverAddress().toString()};
}

void Job::handleSilence() {
    m_waitingStep = nullptr;
    if (m_onSilence)
        std::exchange(m_onSilence, nullptr)();
    else
        fail(silence());
}

void Job::print(const QJsonObject& object, const QString& plain) {
    if (m_isPiped)
        m_results.append(object);
    else
        m_output += m_invocation.json ? toJsonLine(object) : escapeControls(plain) + u'\n';
}

bool Job::flush() {
    if (printOutput(std::exchange(m_output, {})))
        return true;
    m_over = true;
    Q_EMIT finished(ExitCode::Failed, {});
    return false;
}

void Job::noteSkipped(const Result<qint64>& rows) {
    if (rows)
        m_skipped = std::max(m_skipped, *rows);
}

void Job::reportDamage() {
    // The pipe itself reports what is met while it is open.
    const qint64 rows = std::max(m_skipped, m_client && !m_isPiped ? m_client->integrity().met() : 0);
    if (rows > std::exchange(m_damageReported, rows))
        printError(core::describe({ErrorCode::RowsDamaged, QString::number(rows)}));
}

void Job::reportNotices() {
    const auto notices =
        m_client && m_started && !m_isPiped ? m_client->connectivity().notices() : QList<Error>();
    for (const Error& notice : notices ? *notices : QList<Error>()) {
        // One that cannot be dismissed waits for a command with room on the disk.
        if (m_client->connectivity().dismiss(notice))
            printNotice(lineFor(notice));
    }
}

void Job::fail(const Error& error) {
    QString line = lineFor(error);
    if (error.code == ErrorCode::WrongPassphrase && !m_passphraseHint.isEmpty())
        line += u' ' + m_passphraseHint;
    finish(isPassing(error.code) ? ExitCode::TryLater : ExitCode::Failed, line);
}

void Job::leaveInOutbox(const Error& error) {
    finish(ExitCode::TryLater,
           core::describe(error) +
               " Do not send again: it is in the outbox, and goes with the next command."_L1);
}

void Job::finish(ExitCode code, const QString& errorLine) {
    if (m_over || !flush())
        return;
    if (code == ExitCode::Done) {
        reportNotices();
        reportDamage();
    }
    m_over = true;
    Q_EMIT finished(code, errorLine);
}

} // namespace sotto::cli
