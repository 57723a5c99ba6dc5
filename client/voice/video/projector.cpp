#include "client/voice/video/projector.h"

#include "client/decoders/call/wire.h"
#include "client/decoders/shared/launch.h"

#include <QDeadlineTimer>

#include <deque>

namespace sotto::voice {
namespace {

/// A decoder that is this many frames behind hangs, or is too slow for the stream.
constexpr std::size_t MostUndecoded = 90;
/// So that a stream of bad frames does not start a process for each.
constexpr auto RestAfterFailure = 1s;

} // namespace

class Projector::Reel {
public:
    Reel(VideoDesk& desk, const VideoTrack& track) : m_desk(desk), m_track(track) {
        QObject::connect(&m_process, &QProcess::readyRead, &m_process, [this] { read(); });
        QObject::connect(&m_process, &QProcess::stateChanged, &m_process,
                         [this](QProcess::ProcessState state) {
                             if (state == QProcess::NotRunning)
                                 fail();
                         });
    }
    Q_DISABLE_COPY_MOVE(Reel)

    ~Reel() {
        m_process.disconnect();
        m_process.kill();
        m_process.waitForFinished();
    }

    void decode(const VideoFrame& frame) {
        if (m_process.state() == QProcess::NotRunning && frame.isKey && m_rest.hasExpired()) {
            m_isWell = true;
            decoders::launch(m_process, u"sotto-call-decoder"_s);
        }
        if (m_awaited.size() >= MostUndecoded)
            fail();
        if (!m_isWell) {
            m_desk.reportBroken(m_track);
            return;
        }
        const auto size = static_cast<std::uint32_t>(frame.vp8.size());
        m_process.write(reinterpret_cast<const char*>(&size), sizeof size);
        m_process.write(frame.vp8);
        m_awaited.push_back({m_track, {}, frame.time, frame.fullSize});
    }

private:
    void read() {
        decoders::PlanesHeader header;
        while (m_isWell && m_process.bytesAvailable() >= (m_unread.empty() ? qint64{sizeof header} : 1)) {
            if (m_unread.empty()) {
                m_process.read(reinterpret_cast<char*>(&header), sizeof header);
                if (m_awaited.empty() || !isVideoSize({header.width, header.height})) {
                    fail();
                    return;
                }
                m_awaited.front().picture = Picture({header.width, header.height});
                m_unread = m_awaited.front().picture.writable();
            }
            const qint64 count =
                m_process.read(reinterpret_cast<char*>(m_unread.data()), std::ssize(m_unread));
            m_unread = m_unread.subspan(std::max<qint64>(count, 0));
            if (m_unread.empty()) {
                m_desk.show(m_awaited.front());
                m_awaited.pop_front();
            }
        }
    }

    void fail() {
        if (!std::exchange(m_isWell, false))
            return;
        m_process.kill();
        m_unread = {};
        m_awaited.clear();
        m_rest.setRemainingTime(RestAfterFailure);
        m_desk.reportBroken(m_track);
        m_desk.show({m_track});
    }

    VideoDesk& m_desk;
    VideoTrack m_track;
    QProcess m_process;
    bool m_isWell = false;
    QDeadlineTimer m_rest;
    std::deque<Showing> m_awaited;
    /// Of the first of those.
    MutableBytes m_unread;
};

Projector::Projector(std::shared_ptr<VideoDesk> desk) : m_desk(std::move(desk)) {
    m_thread.setObjectName(u"projector"_s);
    m_worker.moveToThread(&m_thread);
    m_thread.start(QThread::NormalPriority);
}

Projector::~Projector() {
    post([this] {
        m_reels.clear();
        m_thread.quit();
    });
    m_thread.wait();
}

void Projector::post(std::function<void()> task) {
    QMetaObject::invokeMethod(&m_worker, std::move(task), Qt::QueuedConnection);
}

void Projector::show(const VideoTrack& track, const VideoFrame& frame) {
    post([this, track, frame] {
        std::unique_ptr<Reel>& reel = m_reels[track];
        if (!reel)
            reel = std::make_unique<Reel>(*m_desk, track);
        reel->decode(frame);
    });
}

void Projector::close(const VideoTrack& track) {
    post([this, track] { m_reels.erase(track); });
}

} // namespace sotto::voice
