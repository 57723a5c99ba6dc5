#include "profiling/client/client_parts.h"
#include "profiling/client/stage.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {

void measureLines(const SuiteContext& context) {
    QStringList texts;
    for (qint64 left = scaledCount(context, 10'000); left > 0; --left)
        texts.append(u"A line of ordinary length for a chat, with %1 more to come."_s.arg(left - 1));
    const Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);

    QList<QJsonObject> received;
    const double sending = secondsFor([&] {
        stage.cli(u"ana"_s, {u"send"_s, u"ben"_s, u"--lines"_s})->finish(texts.join(u'\n').toUtf8());
    });
    const double receiving = secondsFor([&] { received = stage.cli(u"ben"_s, {u"receive"_s})->objects(); });
    const auto textOf = [](const QJsonObject& message) { return message["text"_L1].toString(); };
    ensure(std::ranges::equal(received, texts, {}, textOf), "The lines did not arrive once and in order.");

    context.report.heading(u"%1 messages"_s.arg(readable(static_cast<double>(texts.size()))));
    context.report.figure(u"lines.seconds"_s, sending + receiving, u"s"_s, u"send --lines, then receive"_s);
    context.report.figure(u"lines.send_seconds"_s, sending, u"s"_s);
    context.report.figure(u"lines.receive_seconds"_s, receiving, u"s"_s);
}

} // namespace sotto::bench
