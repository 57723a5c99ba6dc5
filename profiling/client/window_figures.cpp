#include "profiling/archive/large_profile.h"
#include "profiling/client/client_parts.h"
#include "profiling/client/stage.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/process_meter.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QImage>
#include <QJsonArray>
#include <QRandomGenerator>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QThread>

namespace sotto::bench {
namespace {

constexpr int WindowStarts = 3;

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

void drawOffscreenWithoutDisplay() {
    if (!hasDisplay())
        qputenv("QT_QPA_PLATFORM", "offscreen");
}

std::vector<double> numbersIn(const QJsonValue& array) {
    std::vector<double> samples;
    for (const auto& sample : array.toArray())
        samples.push_back(sample.toDouble());
    ensure(!samples.empty(), "The window measured nothing. Run the tests to find out why.");
    return samples;
}

/// With no `rounds`, it measures the start alone.
QJsonObject probeWindow(const QString& profile, qint64 rounds) {
    const QString now = QString::number(QDateTime::currentMSecsSinceEpoch());
    return ProgramRun(u"sotto-gui-probe"_s, {profile, StagePassphrase, now, QString::number(rounds)})
        .objects()
        .value(0);
}

struct LoginScreen {
    std::vector<double> startMs;
    std::vector<double> residentMib;

    /// qTox has no profile here, so it stays on its login screen and connects to nothing.
    void measureQtox() {
        const QTemporaryDir home;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const QString& name : {u"HOME"_s, u"XDG_CONFIG_HOME"_s, u"XDG_DATA_HOME"_s, u"XDG_CACHE_HOME"_s})
            environment.insert(name, home.path());
        QProcess qtox;
        qtox.setProcessEnvironment(environment);
        const auto stop = qScopeGuard([&qtox] {
            qtox.terminate();
            qtox.waitForFinished();
        });
        startMs.push_back(1000 * secondsFor([&qtox] { startAndAwaitWindow(qtox); }));
        QThread::sleep(2);
        residentMib.push_back(residentKib(qtox.processId()) / 1024);
    }

    static void startAndAwaitWindow(QProcess& qtox) {
        qtox.start(u"qtox"_s, {});
        const QStringList search{u"search"_s, u"--onlyvisible"_s, u"--pid"_s,
                                 QString::number(qtox.processId())};
        for (const QDeadlineTimer deadline(30s); !deadline.hasExpired(); QThread::msleep(5)) {
            QProcess xdotool;
            xdotool.start(u"xdotool"_s, search);
            ensure(xdotool.waitForFinished(), "xdotool did not run. Install it with scripts/setup.");
            if (xdotool.exitCode() == 0)
                return;
        }
        throw Failure(u"qTox showed no window. Run this under X11, with xvfb-run for example."_s);
    }
};

double idlePercentOf(qint64 processId, qint64 milliseconds) {
    const double before = cpuSeconds(processId);
    const double seconds = secondsFor([milliseconds] { QThread::msleep(milliseconds); });
    return (cpuSeconds(processId) - before) / seconds * 100;
}

/// Of a phone's size, and as hard to pack as a photo.
QString savePhoto(const QString& path, quint32 seed) {
    QImage noise(400, 300, QImage::Format_RGB32);
    QRandomGenerator(seed).fillRange(reinterpret_cast<quint32*>(noise.bits()), noise.sizeInBytes() / 4);
    ensure(noise.scaled(3200, 2400, Qt::KeepAspectRatio, Qt::SmoothTransformation).save(path),
           "A photo could not be saved.");
    return path;
}

bool isOnline(const Stage& stage, const QString& name) {
    return stage.cli(u"ben"_s, {u"users"_s, name})->objects().value(0)["online"_L1].toBool();
}

} // namespace

void measureWindow(const SuiteContext& context) {
    const LargeProfileSize size{scaledCount(context, LargeProfileSize().messages),
                                static_cast<int>(scaledCount(context, LargeProfileSize().chats, 10))};
    const QTemporaryDir folder;
    const QString profile = folder.filePath(u"profile"_s);
    buildLargeProfile(context.provider, profile, SecretBytes::fromPassphrase(StagePassphrase), size);
    buildIndex(context.provider, profile, SecretBytes::fromPassphrase(StagePassphrase));
    drawOffscreenWithoutDisplay();

    const bool besideQtox = hasDisplay() && !QStandardPaths::findExecutable(u"qtox"_s).isEmpty();
    LoginScreen qtox;
    std::vector<double> starts;
    for (qint64 round = scaledCount(context, WindowStarts); round > 0; --round) {
        starts.push_back(probeWindow(profile, 0)["start"_L1].toDouble());
        if (besideQtox)
            qtox.measureQtox();
    }
    const QJsonObject figures = probeWindow(profile, scaledCount(context, 100));
    const std::vector<double> switches = numbersIn(figures["switches"_L1]);

    Report& report = context.report;
    report.heading(
        u"The window on %1 messages in %2 chats"_s.arg(readable(static_cast<double>(size.messages)))
            .arg(size.chats));
    report.figure(u"gui.start_ms"_s, median(starts), u"ms"_s, u"to the painted chat list, without Argon2"_s);
    report.figure(u"gui.rss_mib"_s, figures["resident"_L1].toDouble(), u"MiB"_s,
                  u"after switching and scrolling"_s);
    report.figure(u"gui.switch_ms"_s, percentile(switches, 0.99), u"ms"_s, u"p99"_s);
    report.figure(u"gui.switch_median_ms"_s, median(switches), u"ms"_s);
    report.figure(u"gui.frame_ms"_s, percentile(numbersIn(figures["frames"_L1]), 0.99), u"ms"_s, u"p99"_s);
    report.figure(u"gui.idle_cpu_percent"_s, figures["idle"_L1].toDouble(), u"%"_s,
                  u"with the server down"_s);
    if (besideQtox) {
        report.figure(u"qtox.start_ms"_s, median(qtox.startMs), u"ms"_s, u"to its login screen"_s);
        report.figure(u"qtox.rss_mib"_s, median(qtox.residentMib), u"MiB"_s, u"on its login screen"_s);
    } else {
        report.note(u"With qTox installed and an X11 display, it is measured beside these."_s);
    }
}

void measureRichScrolling(const SuiteContext& context) {
    const Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);
    QStringList album{u"send-file"_s, u"ben"_s};
    for (quint32 photo = 0; photo < 4; ++photo)
        album.append(savePhoto(stage.path(u"%1.jpg"_s.arg(photo)), photo));
    const QString formatted = u"**The vote** is *tonight*, see [the agenda](https://example.org/a).\n"
                              "> They said ~~Monday~~ ||Friday||\n- the `budget`\n- the harbour\n"
                              "```sql\nSELECT name\nFROM donors;\n```"_s;
    const QByteArray lines = "**Bold**, *italic*, `code` and [a link](https://example.org) in a line\n";

    for (qint64 round = scaledCount(context, 60); round > 0; --round) {
        stage.cli(u"ana"_s, album)->finish();
        stage.cli(u"ana"_s, {u"send"_s, u"ben"_s, u"--markdown"_s, formatted})->finish();
        stage.cli(u"ana"_s, {u"send"_s, u"ben"_s, u"--markdown"_s, u"--lines"_s})->finish(lines.repeated(10));
    }
    drawOffscreenWithoutDisplay();
    const QJsonObject figures = probeWindow(stage.path(u"ana"_s), scaledCount(context, 20));
    context.report.heading(u"Scrolling through formatted text and albums"_s);
    context.report.figure(u"gui.rich_frame_ms"_s, percentile(numbersIn(figures["frames"_L1]), 0.99), u"ms"_s,
                          u"p99 of %1"_s.arg(figures["frames"_L1].toArray().size()));
    context.report.figure(u"gui.rich_rss_mib"_s, figures["resident"_L1].toDouble(), u"MiB"_s);
}

void measureIdleWindow(const SuiteContext& context) {
    const Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);
    drawOffscreenWithoutDisplay();
    // It leaves the chat open, so that the window returns to it.
    probeWindow(stage.path(u"ana"_s), 0);
    ProgramRun window(u"sotto"_s, {u"--profile"_s, stage.path(u"ana"_s)});
    for (const QDeadlineTimer deadline(30s); !isOnline(stage, u"ana"_s);)
        ensure(!deadline.hasExpired(), "The window did not come online.");
    QThread::msleep(scaledCount(context, 3000));

    const double percent = idlePercentOf(window.process().processId(), scaledCount(context, 60'000));
    ensure(isOnline(stage, u"ana"_s), "The window did not stay online.");
    context.report.heading(u"An idle window with a chat open"_s);
    context.report.figure(u"gui.idle_online_cpu_percent"_s, percent, u"%"_s, u"over a minute"_s);
}

} // namespace sotto::bench
