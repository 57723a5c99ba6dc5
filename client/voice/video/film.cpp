#include "client/voice/video/film.h"

#include "client/voice/video/ladder.h"

namespace sotto::voice {
namespace {

/// A faster source loses frames, down to about 30 a second.
constexpr auto ShortestShotInterval = 25ms;

} // namespace

Film::Film(std::shared_ptr<VideoDesk> desk, VideoKind kind, SourceFactory makeSource, Watcher watcher)
    : m_desk(std::move(desk)), m_kind(kind), m_watcher(std::move(watcher)) {
    m_thread.reset(QThread::create([this, make = std::move(makeSource)] {
        const Result<> ran = run(make);
        m_desk->offer(m_kind, false);
        if (!ran && m_watcher.failed)
            m_watcher.failed(ran.error());
    }));
    m_thread->setObjectName(u"film"_s);
    m_thread->start();
}

Film::~Film() {
    m_isOver = true;
    m_desk->offer(m_kind, false);
    m_thread->wait();
}

Result<> Film::run(const SourceFactory& makeSource) {
    const auto source = makeSource();
    if (!source)
        return source.error();
    Ladder ladder(m_kind);
    std::optional<MediaTime> lastShot;
    while (!m_isOver) {
        const auto next = (*source)->next();
        if (!next)
            return next.error();
        const std::optional<Shot>& shot = *next;
        if (shot && (!lastShot || shot->time - *lastShot >= ShortestShotInterval)) {
            // The others learn of it with its first picture.
            if (!std::exchange(lastShot, shot->time) && !m_isOver)
                m_desk->offer(m_kind, true);
            ladder.setShot(*shot);
            if (m_watcher.preview)
                m_watcher.preview(shot->picture);
        }
        ladder.encode(m_desk->order(m_kind), mediaNow(),
                      [this](Take take) { m_desk->deliver(std::move(take)); });
    }
    return {};
}

} // namespace sotto::voice
