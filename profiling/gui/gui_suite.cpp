#include "profiling/archive/large_profile.h"
#include "profiling/client/stage.h"
#include "profiling/harness/timing.h"

#include <QDateTime>
#include <QJsonArray>

namespace sotto::bench {
namespace {

std::vector<double> samplesIn(const QJsonValue& array) {
    std::vector<double> samples;
    for (const auto& sample : array.toArray())
        samples.push_back(sample.toDouble());
    ensure(!samples.empty(), "The window measured nothing. Run the tests to find out why.");
    return samples;
}

void measureWindow(const SuiteContext& context) {
    const int percent = context.number(u"percent"_s, 1, 100);
    const QTemporaryDir folder;
    const QString profile = folder.filePath(u"profile"_s);
    buildLargeProfile(context.provider, profile, SecretBytes::fromPassphrase(StagePassphrase),
                      {qint64{5000} * percent, std::max(2 * percent, 10)});
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const auto probe = [&profile](int rounds) {
        const QString now = QString::number(QDateTime::currentMSecsSinceEpoch());
        return ProgramRun(u"sotto-gui-probe"_s, {profile, StagePassphrase, now, QString::number(rounds)})
            .objects()
            .value(0);
    };

    const QJsonObject figures = probe(percent);
    const std::vector<double> starts{figures["start"_L1].toDouble(), probe(0)["start"_L1].toDouble(),
                                     probe(0)["start"_L1].toDouble()};
    Report& report = context.report;
    report.figure(u"gui.start_ms"_s, median(starts), u"ms"_s, u"to the painted chat list, without Argon2"_s);
    report.figure(u"gui.rss_mib"_s, figures["resident"_L1].toDouble(), u"MiB"_s,
                  u"after switching and scrolling"_s);
    report.figure(u"gui.switch_ms"_s, percentile(samplesIn(figures["switches"_L1]), 0.99), u"ms"_s, u"p99"_s);
    report.figure(u"gui.switch_median_ms"_s, median(samplesIn(figures["switches"_L1])), u"ms"_s);
    report.figure(u"gui.frame_ms"_s, percentile(samplesIn(figures["frames"_L1]), 0.99), u"ms"_s, u"p99"_s);
    report.figure(u"gui.idle_cpu_percent"_s, figures["idle"_L1].toDouble(), u"%"_s,
                  u"with the server down"_s);
}

} // namespace

Suite guiSuite() {
    return {
        u"gui"_s,
        u"The window on a profile with 500,000 messages in 200 chats; offscreen if there is no display."_s,
        {{u"percent"_s, u"Shrinks the profile and the numbers of rounds."_s, u"N"_s, u"100"_s}},
        measureWindow};
}

} // namespace sotto::bench
