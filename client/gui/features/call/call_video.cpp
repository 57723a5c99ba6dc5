#include "client/gui/features/call/call_video.h"

namespace sotto::gui {

using voice::VideoKind;

/// Where other threads leave their news. It keeps only the latest, so a busy window falls no further behind.
class CallVideo::Inbox {
public:
    struct News {
        std::map<voice::VideoTrack, voice::Picture> pictures;
        std::optional<Error> failure;
    };

    static std::shared_ptr<Inbox> replace(std::shared_ptr<Inbox>& place, CallVideo* owner) {
        if (place) {
            const QMutexLocker lock(&place->m_mutex);
            place->m_owner = nullptr;
        }
        place = std::make_shared<Inbox>();
        place->m_owner = owner;
        return place;
    }

    void put(const std::function<void(News&)>& change) {
        const QMutexLocker lock(&m_mutex);
        if (m_owner != nullptr && m_news.pictures.empty())
            QMetaObject::invokeMethod(m_owner, &CallVideo::takeNews, Qt::QueuedConnection);
        change(m_news);
    }

    News take() {
        const QMutexLocker lock(&m_mutex);
        return std::exchange(m_news, {});
    }

private:
    QMutex m_mutex;
    CallVideo* m_owner = nullptr;
    News m_news;
};

CallVideo::CallVideo() {
    reset();
}

CallVideo::~CallVideo() {
    for (std::shared_ptr<Inbox>* inbox : {&m_deskInbox, &m_filmInboxes.camera, &m_filmInboxes.screen})
        Inbox::replace(*inbox, nullptr);
}

std::shared_ptr<voice::VideoDesk> CallVideo::reset() {
    // Both at once, since letting go of either may take a while.
    for (const VideoKind kind : protocol::VideoKinds) {
        if (std::optional<voice::Film>& film = m_films[kind])
            film->stop();
    }
    m_pictures.clear();
    m_problem.reset();
    m_camera = Camera::Off;
    restartFilm(VideoKind::Camera, {});
    m_shared.reset();
    restartFilm(VideoKind::Screen, {});
    m_desk = std::make_shared<voice::VideoDesk>(
        [inbox = Inbox::replace(m_deskInbox, this)](const voice::Showing& showing) {
            inbox->put([&showing](Inbox::News& news) { news.pictures[showing.track] = showing.picture; });
        });
    Q_EMIT changed();
    return m_desk;
}

void CallVideo::restartFilm(VideoKind kind, const voice::SourceFactory& source) {
    m_films[kind].reset();
    const std::shared_ptr<Inbox> inbox = Inbox::replace(m_filmInboxes[kind], this);
    voice::Film::Watcher watcher;
    watcher.failed = [inbox](const Error& cause) {
        inbox->put([&cause](Inbox::News& news) { news.failure = cause; });
    };
    if (kind == VideoKind::Camera) {
        m_ownPicture = {};
        watcher.preview = [inbox](const voice::Picture& picture) {
            inbox->put([&picture](Inbox::News& news) { news.pictures[{}] = picture; });
        };
    }
    if (!source)
        return;
    m_problem.reset();
    // A preview has a desk of its own, which no call knows.
    const bool isPreview = kind == VideoKind::Camera && m_camera == Camera::Preview;
    m_films[kind].emplace(isPreview ? std::make_shared<voice::VideoDesk>() : m_desk, kind, source, watcher);
}

void CallVideo::setCamera(Camera wanted) {
    m_camera = wanted;
    restartFilm(VideoKind::Camera, wanted == Camera::Off ? nullptr : hardware::cameraSource(m_chosenCamera));
    Q_EMIT changed();
}

void CallVideo::chooseCamera(const QByteArray& id) {
    if (std::exchange(m_chosenCamera, id) == id)
        return;
    setCamera(m_camera);
    Q_EMIT cameraChosen(id);
}

void CallVideo::share(std::optional<platform::Shareable> what) {
    m_shared = std::move(what);
    restartFilm(VideoKind::Screen, m_shared ? hardware::sharedSource(*m_shared) : nullptr);
    Q_EMIT changed();
}

void CallVideo::lookAt(const protocol::VideoViews& views) {
    auto before = std::exchange(m_pictures, {});
    for (const protocol::VideoView& view : views)
        m_pictures[view.track] = before[view.track];
    m_desk->lookAt(views);
}

std::optional<voice::Picture> CallVideo::pictureOf(const voice::VideoTrack& track) const {
    const auto found = m_pictures.find(track);
    return found == m_pictures.end() ? std::nullopt : found->second;
}

void CallVideo::takeNews() {
    for (const auto& [track, picture] : m_deskInbox->take().pictures) {
        if (const auto found = m_pictures.find(track); found != m_pictures.end()) {
            found->second = picture;
            Q_EMIT pictureChanged(track);
        }
    }
    const Inbox::News camera = m_filmInboxes.camera->take();
    if (camera.failure) {
        // A file in its place fails as files do.
        m_problem =
            camera.failure->code == ErrorCode::Malformed ? Error{ErrorCode::CameraLost, {}} : camera.failure;
        setCamera(Camera::Off);
    } else if (!camera.pictures.empty()) {
        m_ownPicture = camera.pictures.begin()->second;
        Q_EMIT ownPictureChanged();
    }
    if (const std::optional<Error> failure = m_filmInboxes.screen->take().failure) {
        if (failure->code != ErrorCode::Cancelled)
            m_problem = failure;
        share(std::nullopt);
    }
}

} // namespace sotto::gui
