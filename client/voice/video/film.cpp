#include "client/voice/video/film.h"

#include "client/voice/video/ladder.h"

#include <QDeadlineTimer>

namespace sotto::voice {
namespace {

/// A faster camera loses frames, down to about 30 a second.
constexpr auto ShortestShotInterval = 25ms;
constexpr auto SourcePatience = 2s;

} // namespace

/// What the thread keeps, so that it can outlive the film.
class Film::Run {
public:
    Run(std::shared_ptr<VideoDesk> desk, VideoKind kind, Watcher watcher)
        : m_desk(std::move(desk)), m_kind(kind), m_watcher(std::move(watcher)) {}

    void stop(const std::optional<Error>& cause) {
        unlessOver([&] {
            m_isOver = true;
            m_desk->offer(m_kind, false);
            if (cause && m_watcher.failed)
                m_watcher.failed(*cause);
        });
    }

    Result<> film(const SourceFactory& makeSource) {
        const auto source = makeSource();
        if (!source)
            return source.error();
        Ladder ladder(m_kind);
        std::optional<MediaTime> lastShot;
        while (unlessOver([] {})) {
            const auto next = (*source)->next();
            if (!next)
                return next.error();
            const std::optional<Shot>& shot = *next;
            if (shot && (!lastShot || m_kind == VideoKind::Screen ||
                         shot->time - *lastShot >= ShortestShotInterval)) {
                lastShot = shot->time;
                ladder.setShot(*shot);
                unlessOver([&] {
                    // The others learn of it with its first picture.
                    m_desk->offer(m_kind, true);
                    if (m_watcher.preview)
                        m_watcher.preview(shot->picture);
                });
            }
            ladder.encode(m_desk->order(m_kind), mediaNow(),
                          [this](Take take) { unlessOver([&] { m_desk->deliver(std::move(take)); }); });
        }
        return {};
    }

private:
    bool unlessOver(const std::function<void()>& work) {
        const QMutexLocker lock(&m_mutex);
        if (!m_isOver)
            work();
        return !m_isOver;
    }

    const std::shared_ptr<VideoDesk> m_desk;
    const VideoKind m_kind;
    const Watcher m_watcher;
    QMutex m_mutex;
    bool m_isOver = false;
};

Film::Film(std::shared_ptr<VideoDesk> desk, VideoKind kind, SourceFactory makeSource, Watcher watcher)
    : m_run(std::make_shared<Run>(std::move(desk), kind, std::move(watcher))),
      m_thread(QThread::create([run = m_run, make = std::move(makeSource)] {
          if (const Result<> filmed = run->film(make); !filmed)
              run->stop(filmed.error());
      })) {
    m_thread->setObjectName(u"film"_s);
    m_thread->start();
}

Film::~Film() {
    stop();
    QObject::connect(m_thread, &QThread::finished, m_thread, &QObject::deleteLater);
    if (m_thread->wait(QDeadlineTimer(SourcePatience)))
        delete m_thread;
}

void Film::stop() {
    m_run->stop(std::nullopt);
}

} // namespace sotto::voice
