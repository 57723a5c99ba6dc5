// The real window on the profile given, worked by a script. It prints what it measures as one JSON object.
// It is a program of its own because it needs a QApplication, and because its memory is one of the figures.

#include "client/gui/app/main_window.h"
#include "client/gui/app/messenger.h"
#include "client/gui/features/welcome/unlock_screen.h"
#include "common/crypto/argon2id.h"
#include "profiling/harness/timing.h"

#include <QApplication>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScrollBar>

#include <ctime>

using namespace sotto;
using namespace sotto::gui;
using bench::millisecondsFor;

namespace {

/// Runs the event loop until `condition` holds and what is pending has been painted.
void runUntil(const std::function<bool()>& condition) {
    while (!condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::sendPostedEvents();
}

void runFor(std::chrono::milliseconds time) {
    QTimer timer;
    timer.setSingleShot(true);
    timer.start(time);
    runUntil([&timer] { return !timer.isActive(); });
}

double residentMib() {
    QFile status(u"/proc/self/status"_s);
    const QByteArray text = status.open(QIODevice::ReadOnly) ? status.readAll() : QByteArray();
    return text.mid(text.indexOf("VmRSS:")).simplified().split(' ').value(1).toDouble() / 1024;
}

/// Without Argon2, which is timed by itself afterwards.
double unlockMilliseconds(MainWindow& window, const QString& passphrase) {
    auto* screen = window.findChild<UnlockScreen*>();
    const double whole = millisecondsFor([&] {
        screen->unlock(passphrase);
        runUntil([&window] { return window.findChild<Messenger*>() != nullptr; });
        // A profile that no window has had open yet has no chat to return to.
        if (auto* messenger = window.findChild<Messenger*>();
            messenger->findChild<ChatPage*>()->name().isEmpty())
            messenger->openChat(messenger->workspace().chats.chats().value(0).contact.name);
        window.repaint();
    });
    const double argon = millisecondsFor([] {
        crypto::Digest key;
        std::ignore = crypto::argon2id("a passphrase", QByteArray(16, 's'), {}, key.bytes);
    });
    return std::max(whole - argon, 0.0);
}

QJsonArray switchChats(Messenger& messenger, int count) {
    const auto& view = *messenger.findChild<TimelineView*>();
    QJsonArray times;
    for (const core::Chat& chat : messenger.workspace().chats.chats().mid(1, count)) {
        times << millisecondsFor([&] {
            messenger.openChat(chat.contact.name);
            runUntil(
                [&] { return view.rowCount() > 0 && view.row(0).entry().conversation == chat.contact.name; });
        });
        runFor(20ms);
    }
    return times;
}

/// Scrolls back through the chat with the most entries, as a fast wheel does, pages and all.
QJsonArray scroll(Messenger& messenger, int frames) {
    const auto length = [](const core::Chat& chat) { return chat.last ? chat.last->lamport : 0; };
    messenger.openChat(std::ranges::max(messenger.workspace().chats.chats(), {}, length).contact.name);
    runFor(300ms);
    messenger.findChild<TimelineView*>()->jumpToLatest();
    runFor(300ms);
    QScrollBar* bar = messenger.findChild<TimelineView*>()->verticalScrollBar();
    QJsonArray times;
    for (int frame = 0; frame < frames && bar->value() > 0; ++frame) {
        times << millisecondsFor([bar] {
            bar->setValue(bar->value() - 120);
            QCoreApplication::processEvents();
            QCoreApplication::sendPostedEvents();
        });
        QThread::msleep(4);
    }
    return times;
}

double idlePercent(std::chrono::milliseconds time) {
    const std::clock_t before = std::clock();
    const double wall = millisecondsFor([time] { runFor(time); });
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC * 1000 / wall * 100;
}

} // namespace

/// The arguments are the profile, its passphrase, the time of the launch in milliseconds, and a percentage of
/// the full number of rounds, which is 0 to measure the start alone.
int main(int argc, char** argv) {
    const auto provider = crypto::Provider::fromEnvironment();
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (!provider || arguments.size() != 5)
        return 2;
    QApplication::setStyle(u"Fusion"_s);
    const SystemClock clock;
    MainWindow window({*provider, clock}, {}, {arguments[1], {}, {}});
    window.show();
    window.repaint();
    const auto shown = static_cast<double>(QDateTime::currentMSecsSinceEpoch() - arguments[3].toLongLong());
    QJsonObject figures{{u"start"_s, shown + unlockMilliseconds(window, arguments[2])}};

    if (const int percent = arguments[4].toInt(); percent > 0) {
        auto& messenger = *window.findChild<Messenger*>();
        runFor(500ms);
        figures["switches"_L1] = switchChats(messenger, percent);
        figures["frames"_L1] = scroll(messenger, 20 * percent);
        figures["resident"_L1] = residentMib();
        figures["idle"_L1] = idlePercent(400ms * percent);
    }
    QTextStream(stdout) << QJsonDocument(figures).toJson(QJsonDocument::Compact) << '\n';
    return 0;
}
