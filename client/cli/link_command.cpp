#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/devices.h"
#include "client/platform/console.h"

namespace sotto::cli {
namespace {

/// Waits for the line in the event loop, which keeps the connection alive.
void askAboutCode(Job& job, const QString& code) {
    printNotice(u"Does the new device show %1? It will read all your chats. [y/N]"_s.arg(code));
    auto* typed = new platform::InputWatch(&job);
    typed->setEnabled(true);
    QObject::connect(typed, &platform::InputWatch::ready, &job, [&job, typed] {
        typed->setEnabled(false);
        const QByteArray answer = platform::readInput(64).trimmed().toLower();
        job.client().devices().answerLinkCode(answer == "y" || answer == "yes");
    });
}

} // namespace

void runLink(Job& job) {
    if (!job.openProfile())
        return;
    core::Devices& devices = job.client().devices();
    QObject::connect(&devices, &core::Devices::linkReady, &job, [&job](const QString& link) {
        job.print({{u"link"_s, link}}, link);
        job.setWaiting(false);
        if (job.flush())
            printProgress(u"On the new device, paste this link, or run: sotto-cli join LINK"_s);
    });
    QObject::connect(&devices, &core::Devices::linkCodeReady, &job,
                     [&job](const QString& code) { askAboutCode(job, code); });

    // A script that reads the link from a pipe may itself have been started from a terminal.
    const bool isAttended =
        platform::isTerminal(platform::StandardInput) && platform::isTerminal(platform::StandardOutput);
    const core::Linking linking = isAttended ? core::Linking::Compared : core::Linking::Unattended;
    job.ask<core::Device>([&devices, linking](auto done) { devices.link(linking, std::move(done)); },
                          [&job](const Result<core::Device>& device) {
                              if (!job.check(device))
                                  return;
                              printProgress(u"Linked as device %1."_s.arg(device->id));
                              job.setWaiting(true);
                              job.finishWhenSettled();
                          });
}

} // namespace sotto::cli
