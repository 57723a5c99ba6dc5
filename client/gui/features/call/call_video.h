#pragma once

#include "client/hardware/picture_sources.h"
#include "client/voice/video/film.h"

#include <QObject>

#include <map>

namespace sotto::gui {

/// The window's side of video: the camera, the sharing, and the latest picture of each track.
class CallVideo : public QObject {
    Q_OBJECT

public:
    enum class Camera : std::uint8_t {
        Off,
        /// Only the user sees it.
        Preview,
        On,
    };

    CallVideo();
    ~CallVideo() override;

    /// Turns the camera and the sharing off, and gives the desk for the next call. No earlier call has it.
    std::shared_ptr<voice::VideoDesk> reset();

    Camera camera() const { return m_camera; }
    void setCamera(Camera wanted);
    const QByteArray& chosenCamera() const { return m_chosenCamera; }
    void chooseCamera(const QByteArray& id);
    const voice::Picture& ownPicture() const { return m_ownPicture; }

    const std::optional<platform::Shareable>& shared() const { return m_shared; }
    void share(std::optional<platform::Shareable> what);
    /// Why the camera or the sharing last stopped by itself.
    const std::optional<Error>& problem() const { return m_problem; }

    void lookAt(const protocol::VideoViews& views);
    /// Nothing until a picture has come, and a null one while the stream is broken.
    std::optional<voice::Picture> pictureOf(const voice::VideoTrack& track) const;

Q_SIGNALS:
    /// Anything but a picture.
    void changed();
    void cameraChosen(const QByteArray& id);
    void ownPictureChanged();
    void pictureChanged(const sotto::voice::VideoTrack& track);

private:
    class Inbox;

    /// Without a source it only stops.
    void restartFilm(voice::VideoKind kind, const voice::SourceFactory& source);
    void takeNews();

    /// Each desk and each film has its own, so that what an earlier one still brings is not shown.
    std::shared_ptr<Inbox> m_deskInbox;
    protocol::ByKind<std::shared_ptr<Inbox>> m_filmInboxes;
    std::shared_ptr<voice::VideoDesk> m_desk;
    protocol::ByKind<std::optional<voice::Film>> m_films;
    Camera m_camera = Camera::Off;
    QByteArray m_chosenCamera;
    std::optional<platform::Shareable> m_shared;
    std::optional<Error> m_problem;
    voice::Picture m_ownPicture;
    std::map<voice::VideoTrack, std::optional<voice::Picture>> m_pictures;
};

} // namespace sotto::gui
