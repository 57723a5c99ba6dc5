#include "client/voice/video/film.h"
#include "profiling/relay/process_meter.h"
#include "profiling/video/video_parts.h"
#include "profiling/voice/live_end.h"

#include <QDir>

namespace sotto::bench {
namespace {

constexpr int GridOthers = 8;
constexpr QSize GridCamera(640, 360);
/// A ninth of a screen of 1080 lines.
constexpr QSize GridTile(600, 338);
constexpr auto GridWarmUp = 6s;

QSet<QString> ownThreads() {
    const QStringList threads = QDir(u"/proc/self/task"_s).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    return {threads.begin(), threads.end()};
}

/// With that of the processes that they have started.
double cpuSecondsOfThreads(const QSet<QString>& threads) {
    const auto words = [](const QString& thread, const QString& name) {
        QFile file(u"/proc/self/task/%1/%2"_s.arg(thread, name));
        ensure(file.open(QIODevice::ReadOnly), "A thread of the client has ended.");
        return QString::fromLatin1(file.readAll()).simplified().split(u' ', Qt::SkipEmptyParts);
    };
    double seconds = 0;
    for (const QString& thread : threads) {
        seconds += words(thread, u"schedstat"_s).value(0).toDouble() / 1e9;
        for (const QString& child : words(thread, u"children"_s))
            seconds += cpuSeconds(child.toLongLong());
    }
    return seconds;
}

struct GridMember {
    GridMember(const VideoRun& run, int number, const protocol::CallId& call,
               const std::shared_ptr<const Footage>& footage, const voice::VideoDesk::Show& show)
        : desk(std::make_shared<voice::VideoDesk>(show)),
          end(run.crypto, run.server.connect(number), call,
              std::make_shared<TapeDevice>(number < 2 ? joined(run.sentences) : Sound()), {false, desk}),
          film(desk, voice::VideoKind::Camera, FootageCamera::factory(footage), {}) {}

    std::shared_ptr<voice::VideoDesk> desk;
    LiveEnd end;
    voice::Film film;
};

} // namespace

void measureGridLoad(const VideoRun& run) {
    run.report.heading(u"One client that sends 360 lines and shows eight others of that size"_s);
    auto footage = std::make_shared<Footage>();
    for (const voice::Picture& picture : *run.footage)
        footage->push_back(picture.scaled(GridCamera));
    std::atomic<int> shown = 0;
    std::vector<std::uint8_t> pixels(qsizetype{4} * GridTile.width() * GridTile.height());
    const auto call = run.crypto.randomId<protocol::CallId>();
    std::deque<GridMember> others;
    for (int number = 0; number < GridOthers; ++number)
        others.emplace_back(run, number, call, footage, nullptr);
    const QSet<QString> before = ownThreads();
    GridMember client(run, GridOthers, call, footage, [&](const voice::Showing& showing) {
        if (showing.picture.size() != GridCamera)
            return;
        showing.picture.scaled(GridTile).toRgb(pixels.data(), qsizetype{4} * GridTile.width());
        ++shown;
    });
    protocol::VideoViews views;
    for (const GridMember& other : others) {
        client.end.listenTo(other.end.key);
        views.push_back({{other.end.key->source}, 1});
    }
    client.desk->lookAt(views);
    others.front().end.listenTo(client.end.key);
    others.front().desk->lookAt({{{client.end.key->source}, 1}});
    std::this_thread::sleep_for(GridWarmUp);

    const QSet<QString> threads = ownThreads() - before;
    const double start = cpuSecondsOfThreads(threads);
    shown = 0;
    std::this_thread::sleep_for(run.duration);
    const auto seconds = static_cast<double>(run.duration.count());
    run.report.figure(
        u"video.client_cpu_percent"_s, 100 * (cpuSecondsOfThreads(threads) - start) / seconds, u"%"_s,
        u"of a core, with sound, the decoders' processes, scaling and RGB, and without a window"_s);
    run.report.figure(u"video.client_frames_per_s"_s, shown / seconds / GridOthers, u"/s"_s,
                      u"of each other, at the full size"_s);
}

} // namespace sotto::bench
