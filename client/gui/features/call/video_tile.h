#pragma once

#include "client/voice/call/types.h"
#include "client/voice/video/picture.h"

#include <QAbstractButton>

namespace sotto::gui {

/// One person or one shared screen: the whole picture, or an avatar while there is none, and the name.
class VideoTile : public QAbstractButton {
    Q_OBJECT

public:
    struct Subject {
        voice::Attendee attendee;
        voice::VideoKind kind = voice::VideoKind::Camera;
        /// Its picture is mirrored.
        bool isUser = false;

        voice::VideoTrack track() const { return {attendee.source, kind}; }
        bool operator==(const Subject&) const = default;
    };

    explicit VideoTile(QWidget* parent = nullptr);

    const Subject& subject() const { return m_subject; }
    void setSubject(const Subject& subject);
    /// Nothing while none has come, and a null one while the stream is broken.
    void setPicture(std::optional<voice::Picture> picture);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString caption() const;
    QString stateText() const;
    void describe();
    void paintPicture(QPainter& painter, const voice::Picture& picture);
    void paintCaption(QPainter& painter) const;

    Subject m_subject;
    std::optional<voice::Picture> m_picture;
    QImage m_pixels;
};

} // namespace sotto::gui
