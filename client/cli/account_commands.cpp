#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/backups.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/devices.h"
#include "client/core/api/enrolment.h"
#include "client/core/api/integrity.h"
#include "client/core/api/types.h"
#include "client/text/names.h"
#include "common/protocol/invite_link.h"

namespace sotto::cli {
namespace {

void enrol(Job& job, PassphraseUse use, const std::function<void(core::Enrolment&)>& start) {
    const auto folder = store::ProfileFolder::lock(job.invocation().profile);
    if (!job.check(folder))
        return;
    if ((*folder)->hasProfile()) {
        job.fail({ErrorCode::ProfileExists, (*folder)->path()});
        return;
    }
    auto chosen = job.readPassphrase(use);
    if (!chosen)
        return;
    const auto passphrase = std::make_shared<SecretBytes>(std::move(*chosen));

    const auto done = [&job, folder = *folder, passphrase](const Result<QString>& name) {
        if (!job.check(name) || !job.openProfile(folder, *passphrase))
            return;
        job.print({{u"name"_s, *name}}, u"Joined as %1."_s.arg(*name));
        // The first login stocks the server with one-time prekeys.
        job.finishWhenSettled();
    };
    auto* enrolment =
        new core::Enrolment(job.environment(), *folder, passphrase->clone(), job.invocation().timeout, done);
    enrolment->setParent(&job);
    QObject::connect(enrolment, &core::Enrolment::codeReady, &job, [](const QString& code) {
        printNotice(u"Confirm on your other device that it shows the same code: %1"_s.arg(code));
    });
    printProgress(u"Making keys and registering..."_s);
    start(*enrolment);
}

void printDevices(Job& job) {
    const auto devices = job.client().devices().list();
    if (!job.check(devices))
        return;
    for (const core::Device& device : *devices) {
        const QString id = QString::number(device.id);
        const bool wasSeen = device.lastSeen > WallTime::zero();
        const QDateTime seen = QDateTime::fromMSecsSinceEpoch(device.lastSeen.count());
        const QString whereabouts = device.current ? u" (this device)"_s
                                    : wasSeen      ? seen.toString(u"', last seen 'yyyy-MM-dd HH:mm")
                                                   : QString();
        job.print({{u"id"_s, id},
                   {u"current"_s, device.current},
                   {u"primary"_s, device.primary},
                   {u"name"_s, device.name},
                   {u"last_seen"_s, wasSeen ? seen.toUTC().toString(Qt::ISODateWithMs) : QString()}},
                  id + (device.primary ? " primary"_L1 : ""_L1) +
                      (device.name.isEmpty() ? QString() : u" \"%1\""_s.arg(device.name)) + whereabouts);
    }
    job.finishWhenSettled();
}

void joinByRecovery(Job& job, const QString& link) {
    const Invocation& invocation = job.invocation();
    core::RecoveryChoice choice{invocation.newKey};
    if (const QDate day = QDate::fromString(invocation.before, Qt::ISODate); day.isValid()) {
        choice.before = WallTime(day.startOfDay().toMSecsSinceEpoch());
    } else if (!invocation.before.isNull()) {
        job.finish(ExitCode::Usage, u"--before takes a date such as 2026-12-31."_s);
        return;
    }
    if (job.check(protocol::InviteLink::parse(link, protocol::InviteLink::Kind::Recovery)))
        enrol(job, PassphraseUse::Choose,
              [&](core::Enrolment& enrolment) { enrolment.recover(link, choice); });
}

} // namespace

void runJoin(Job& job) {
    const Invocation& invocation = job.invocation();
    const QString link = invocation.arguments.join(u' ');
    if (core::Enrolment::isRecoveryLink(link) && invocation.name.isNull()) {
        joinByRecovery(job, link);
        return;
    }
    if (invocation.newKey || !invocation.before.isNull()) {
        job.finish(ExitCode::Usage,
                   u"--new-key and --before are for a recovery link, which needs no --name."_s);
        return;
    }
    const bool isForDevice = core::Enrolment::isDeviceLink(link) && invocation.name.isNull();
    // Before the prompt, so that nobody types a passphrase twice in vain.
    using Kind = protocol::InviteLink::Kind;
    const auto parsed = protocol::InviteLink::parse(link, isForDevice ? Kind::Device : Kind::Account);
    if (!job.check(parsed))
        return;
    const QString name = invocation.name.isNull() ? parsed->name : invocation.name;
    if (isForDevice)
        enrol(job, PassphraseUse::Choose, [&](core::Enrolment& enrolment) { enrolment.link(link); });
    else if (invocation.name.isNull() && name.isEmpty())
        job.finish(ExitCode::Usage, u"An invite needs --name NAME. See sotto-cli --help."_s);
    else if (job.check(text::newUserName(name)))
        enrol(job, PassphraseUse::Choose, [&](core::Enrolment& enrolment) { enrolment.join(link, name); });
}

void runRestore(Job& job) {
    enrol(job, PassphraseUse::Unlock,
          [&](core::Enrolment& enrolment) { enrolment.restore(job.argument(0), job.invocation().server); });
}

void runServer(Job& job) {
    if (!job.openProfile())
        return;
    job.client().connectivity().moveTo(
        job.argument(0), job.invocation().timeout, [&job](const Result<>& moved) {
            if (!job.check(moved))
                return;
            const QString address = job.client().connectivity().serverAddress().toString();
            job.print({{u"server"_s, address}}, u"The server is now at %1."_s.arg(address));
            job.finishWhenSettled();
        });
}

void runLog(Job& job) {
    if (!job.openProfile())
        return;
    core::Connectivity& connectivity = job.client().connectivity();
    if (job.invocation().accept) {
        if (!job.check(connectivity.forgiveLie()))
            return;
        connectivity.retryNow();
    }
    // By then the heads that came with the mail have been checked too.
    job.whenSettled([&job, &connectivity] {
        const core::LogInfo log = connectivity.log();
        job.print({{u"size"_s, log.size}, {u"root"_s, log.root}, {u"epoch"_s, log.epoch}},
                  u"%1 entries, root %2"_s.arg(log.size).arg(log.root));
        job.finish(ExitCode::Done);
    });
}

void runProxy(Job& job) {
    const auto folder = store::ProfileFolder::lock(job.invocation().profile);
    if (!job.check(folder))
        return;
    core::ProxySetting proxy((*folder)->path());
    if (!job.invocation().arguments.isEmpty() && !job.check(proxy.choose(job.argument(0))))
        return;
    job.print({{u"proxy"_s, proxy.shownChoice()}}, proxy.shownChoice());
    job.finish(ExitCode::Done);
}

void runDevices(Job& job) {
    if (!job.openProfile())
        return;
    job.ask<std::monostate>([&job](auto done) { job.client().devices().refresh(std::move(done)); },
                            [&job](const Result<>& refreshed) {
                                if (job.check(refreshed))
                                    printDevices(job);
                            });
}

void runDeviceName(Job& job) {
    actAndTell(job, {}, [&job]() -> Result<QString> {
        if (const auto named = job.client().devices().setName(job.argument(0)); !named)
            return named.error();
        const QString name = job.argument(0).trimmed();
        job.print({{u"name"_s, name}}, name);
        return QString();
    });
}

void runUnlink(Job& job) {
    const quint32 id = job.argument(0).toUInt();
    if (!job.check(id == 0 ? Error{ErrorCode::NoSuchDevice, job.argument(0)} : Result<>()) ||
        !job.openProfile())
        return;
    job.ask<std::monostate>([&job, id](auto done) { job.client().devices().unlink(id, std::move(done)); },
                            [&job](const Result<>& unlinked) {
                                if (job.check(unlinked))
                                    printDevices(job);
                            });
}

void runBackup(Job& job) {
    const auto passphrase = std::make_shared<SecretBytes>();
    if (!job.openProfile(passphrase.get()))
        return;
    const auto write = [&job, passphrase] {
        if (job.isOver())
            return;
        const auto damagedFiles = job.client().backups().write(job.argument(0), *passphrase);
        if (!job.check(damagedFiles))
            return;
        job.print({{u"path"_s, job.argument(0)}},
                  u"Wrote %1. Only this profile's passphrase opens it."_s.arg(job.argument(0)));
        if (const auto rows = job.client().integrity().skipped())
            job.noteSkipped(*rows + *damagedFiles);
        job.finish(ExitCode::Done);
    };
    // What is waiting on the server belongs in it, but a backup must not depend on the server.
    QObject::connect(&job.client().connectivity(), &core::Connectivity::statusChanged, &job,
                     [write](const core::ConnectionStatus& status) {
                         if (status.cause)
                             write();
                     });
    job.onSilence(write);
    job.whenSettled(write);
}

void runPassphrase(Job& job) {
    SecretBytes current;
    if (!job.openProfile(&current))
        return;
    const auto next = job.readPassphrase(PassphraseUse::Replace);
    if (!next)
        return;
    job.client().keychain().changePassphrase(
        current, *next, job.invocation().timeout, [&job](const Result<core::KeychainAnswer>& answer) {
            if (!job.check(answer))
                return;
            if (*answer != core::KeychainAnswer::Done)
                printError(u"The passphrase has changed. The keychain could not be reached, and no longer "
                           u"opens this "
                           "profile (sotto-cli keychain on)."_s);
            job.finish(ExitCode::Done);
        });
}

} // namespace sotto::cli
