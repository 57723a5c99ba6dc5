// The parts of a Bubble that show a picture, a file or a recording.

#include "client/gui/features/timeline/bubble.h"
#include "client/gui/features/timeline/bubble_ink.h"
#include "client/gui/images/pictures.h"
#include "client/gui/state/entry_wording.h"

#include <QStyle>

namespace sotto::gui {
namespace {

constexpr int FileIcon = 40;
constexpr int TrackWidth = 190;
constexpr int TrackHeight = 20;
constexpr int WaveBarStep = 4;
constexpr int PlayBadge = 48;

/// The sender's claim decides only the shape of the box, within these bounds.
QSize pictureBox(const e2ee::FileBody& file, int maxWidth) {
    const QSize claimed = file.width > 0 ? QSize(file.width, std::max(file.height, 1)) : QSize(1600, 1000);
    const QSize bounds(std::min(maxWidth, theme::PictureMaxSide), theme::PictureMaxSide);
    return claimed.scaled(claimed.boundedTo(bounds), Qt::KeepAspectRatio)
        .expandedTo({160, 90})
        .boundedTo(bounds);
}

double playedPart(const Player::State& playing) {
    return playing.length > WallTime() ? std::chrono::duration<double>(playing.position) / playing.length : 0;
}

/// Where a recording stands, how long it is, or else the file's size.
QString measureOf(const core::Entry& entry, const Player::State& playing) {
    if (playing.isPlaying || playing.position > WallTime())
        return u"\u2066%1 / %2\u2069"_s.arg(playingTime(playing.position), playingTime(playing.length));
    // In a mirrored line, the number would part from its unit.
    return playing.length > WallTime()
               ? playingTime(playing.length)
               : u"\u2068%1\u2069"_s.arg(EntryWording::fileSize(entry.file.value().size));
}

} // namespace

bool Bubble::isBare(const core::Entry& entry, const QString& fileNote) {
    return mediaKindOf(entry) == MediaKind::Picture && entry.words().isEmpty() && entry.reactions.isEmpty() &&
           fileNote.isEmpty();
}

bool Bubble::isBare() const {
    return m_style.showsPicture && isBare(m_entry, m_style.fileNote) &&
           (!m_entry.forwarded || m_style.joinsPrevious);
}

void Bubble::layOutBare() {
    const QSize box =
        m_style.tile.isValid() ? m_style.tile : pictureBox(m_entry.file.value(), m_style.maxWidth);
    if (!m_style.sender.isEmpty())
        m_sender = stack({box.width(), QFontMetrics(theme::captionFont(m_font)).height()}, 3);
    m_picture = stack(box, 0);
    m_chips.clear();
    layOutStatus(0, box.width());
    m_size = {box.width(), m_picture.bottom() + 1};
    m_status = QStyle::alignedRect(m_style.direction, Qt::AlignRight | Qt::AlignBottom, m_status.size(),
                                   m_picture.adjusted(12, 8, -12, -8));
}

void Bubble::layOutFile(int maxWidth) {
    if (!m_entry.file)
        return;
    const QFontMetrics caption(theme::captionFont(m_font));
    if (m_style.showsPicture) {
        const QSize padding(2 * theme::BubblePaddingX, 0);
        m_picture =
            stack(m_style.tile.isValid() ? m_style.tile - padding : pictureBox(*m_entry.file, maxWidth), 4);
        if (m_media == MediaKind::Picture && m_style.fileNote.isEmpty())
            return;
    }
    const bool plays = m_media > MediaKind::Picture;
    const QFontMetrics strong(theme::strongFont(m_font));
    const int left = FileIcon + 10;
    const int named =
        std::max(strong.horizontalAdvance(EntryWording::fileName(m_entry)) + 2, plays ? TrackWidth : 0);
    const int room = (m_picture.isNull() ? maxWidth : m_picture.width()) - left;
    const int width =
        m_picture.isNull() ? std::min(m_media == MediaKind::VoiceNote ? TrackWidth : named, room) : room;
    int top = m_size.height();
    m_file = {0, top, FileIcon, FileIcon};
    const auto addLine = [&](int lineWidth, int height) {
        return QRect(left, std::exchange(top, top + height), lineWidth, height);
    };
    if (m_media != MediaKind::VoiceNote)
        m_name = addLine(width, strong.height() + 4);
    if (plays)
        m_track = addLine(width, m_media == MediaKind::VoiceNote ? TrackHeight + 4 : TrackHeight / 2);
    m_time = addLine(
        std::min(caption.horizontalAdvance(plays ? u"00:00 / 00:00"_s : measureOf(m_entry, {})) + 4, room),
        caption.height());
    stack({left + std::max(width, m_time.width()), std::max(top - m_size.height(), FileIcon)}, 0);
}

void Bubble::paintPreview(QPainter& painter, const Scene& scene) const {
    const QPainterPath box = roundedBox(m_picture, m_style.tile.isValid() ? 8 : 12);
    const bool isVideo = m_media == MediaKind::Video;
    painter.fillPath(box, isVideo    ? QColor(Qt::black)
                          : isBare() ? theme::colors().raised
                                     : bubbleInk(m_entry.outgoing).inset);
    if (const QImage& frame = scene.playing.frame.isNull() ? scene.picture : scene.playing.frame;
        isVideo && !frame.isNull()) {
        const QSize fitted = frame.size().scaled(m_picture.size(), Qt::KeepAspectRatio);
        paintPicture(painter,
                     roundedBox(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, fitted, m_picture), 12),
                     frame);
    } else if (!frame.isNull()) {
        paintPicture(painter, box, frame);
    }
    const QRect badge =
        QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {PlayBadge, PlayBadge}, m_picture);
    if (isVideo && !scene.playing.isPlaying) {
        painter.fillPath(roundedBox(badge, PlayBadge / 2.0), PictureShade);
        paintIcon(painter, badge.adjusted(11, 11, -11, -11), u"play"_s, Qt::white);
    } else if (!isVideo && scene.picture.isNull()) {
        paintIcon(painter, badge.adjusted(8, 8, -8, -8), u"picture"_s, theme::colors().outline);
    }
}

void Bubble::paintFile(QPainter& painter, const Player::State& playing) const {
    const BubbleInk ink = bubbleInk(m_entry.outgoing);
    painter.fillPath(roundedBox(m_file, m_file.height() / 2.0), ink.inset);
    const QString play = playing.isPlaying ? u"pause"_s : u"play"_s;
    paintIcon(painter, m_file.adjusted(10, 10, -10, -10), m_track.isNull() ? u"save"_s : play, ink.accent);
    // Its ending tells what it is.
    if (!m_name.isNull())
        writeElided(painter, m_name, EntryWording::fileName(m_entry), theme::strongFont(m_font), ink.text,
                    Qt::ElideMiddle);
    writeElided(painter, m_time, measureOf(m_entry, playing), theme::captionFont(m_font), ink.muted);
    painter.drawText(m_note, Qt::AlignLeft | Qt::TextWordWrap, m_style.fileNote);
}

void Bubble::paintTrack(QPainter& painter, const Player::State& playing) const {
    const QColor played = bubbleInk(m_entry.outgoing).accent;
    QColor ahead = played;
    ahead.setAlpha(100);
    const int reached = static_cast<int>(m_track.width() * playedPart(playing));
    const QByteArray waveform =
        m_media == MediaKind::VoiceNote ? m_entry.fileDetails().waveform : QByteArray();
    if (waveform.isEmpty()) {
        const QRect line(m_track.left(), m_track.center().y() - 1, m_track.width(), 3);
        painter.fillPath(roundedBox(line, 1.5), ahead);
        painter.fillPath(roundedBox({line.topLeft(), QSize(reached, 3)}, 1.5), played);
        return;
    }
    for (int x = 0; x + WaveBarStep <= m_track.width(); x += WaveBarStep) {
        const int height = 2 + (static_cast<std::uint8_t>(waveform[x * waveform.size() / m_track.width()]) *
                                (TrackHeight - 2) / 255);
        painter.fillRect(m_track.left() + x, m_track.center().y() - (height / 2), 2, height,
                         x < reached ? played : ahead);
    }
}

} // namespace sotto::gui
