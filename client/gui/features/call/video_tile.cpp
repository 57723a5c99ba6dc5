#include "client/gui/features/call/video_tile.h"

#include "client/gui/theme/icons.h"
#include "client/gui/widgets/avatar.h"

#include <QPainter>
#include <QStyle>

namespace sotto::gui {
namespace {

constexpr int TileInset = 6;
constexpr int TileSign = 16;
constexpr int LargestTileAvatar = 96;
/// Video is seen on a dark ground in both themes.
constexpr const theme::Colors& TileColors = theme::Dark;

} // namespace

VideoTile::VideoTile(QWidget* parent) : QAbstractButton(parent) {
    setObjectName(u"videoTile"_s);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::TabFocus);
}

void VideoTile::setSubject(const Subject& subject) {
    if (std::exchange(m_subject, subject) == subject)
        return;
    describe();
    update();
}

void VideoTile::setPicture(std::optional<voice::Picture> picture) {
    m_picture = std::move(picture);
    describe();
    update();
}

QString VideoTile::caption() const {
    const QString& name = m_subject.attendee.name;
    return m_subject.kind == voice::VideoKind::Screen ? tr("Screen of %1").arg(name) : name;
}

QString VideoTile::stateText() const {
    if (!m_subject.attendee.offers[m_subject.kind] || (m_picture && !m_picture->isNull()))
        return {};
    return m_picture ? tr("This video cannot be shown") : tr("Waiting for the picture…");
}

void VideoTile::describe() {
    const QString state = m_subject.attendee.offers[m_subject.kind] ? stateText() : tr("Camera off");
    if (!caption().isEmpty() && accessibleName() != caption())
        setAccessibleName(caption());
    if (accessibleDescription() != state)
        setAccessibleDescription(state);
}

void VideoTile::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_picture && !m_picture->isNull() && m_subject.attendee.offers[m_subject.kind]) {
        paintPicture(painter, *m_picture);
    } else {
        painter.fillRect(rect(), TileColors.raised);
        painter.setRenderHint(QPainter::Antialiasing);
        const int side = std::min(height() * 2 / 5, LargestTileAvatar);
        const QRect avatar = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, rect());
        if (!m_subject.attendee.name.isEmpty())
            paintAvatar(painter, avatar, m_subject.attendee.name, false);
        painter.setFont(theme::captionFont(font()));
        painter.setPen(TileColors.muted);
        painter.drawText(
            rect().adjusted(TileInset, TileInset, -TileInset, 0), Qt::AlignHCenter,
            painter.fontMetrics().elidedText(stateText(), Qt::ElideRight, width() - 2 * TileInset));
    }
    if (!m_subject.attendee.name.isEmpty())
        paintCaption(painter);
    const bool speaks = m_subject.attendee.speaking && m_subject.kind == voice::VideoKind::Camera;
    if (speaks || hasFocus()) {
        painter.setPen(QPen(hasFocus() ? TileColors.accentText : TileColors.online, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect().adjusted(1, 1, -1, -1));
    }
}

void VideoTile::paintPicture(QPainter& painter, const voice::Picture& picture) {
    const qreal ratio = devicePixelRatioF();
    QSize shown = picture.size().scaled(size() * ratio, Qt::KeepAspectRatio).expandedTo({1, 1});
    // Text is sharpest at its own size.
    if (m_subject.kind == voice::VideoKind::Screen)
        shown = shown.boundedTo(picture.size());
    if (m_pixels.size() != shown)
        m_pixels = QImage(shown, QImage::Format_RGB32);
    picture.scaled(shown).toRgb(m_pixels.bits(), m_pixels.bytesPerLine());
    if (m_subject.isUser)
        m_pixels = std::move(m_pixels).mirrored(true, false);
    m_pixels.setDevicePixelRatio(ratio);
    const QRect place = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, shown / ratio, rect());
    for (const QRect& margin : QRegion(rect()).subtracted(place.adjusted(1, 1, -1, -1)))
        painter.fillRect(margin, TileColors.surface);
    painter.drawImage(place.topLeft(), m_pixels);
}

void VideoTile::paintCaption(QPainter& painter) const {
    const voice::Attendee& attendee = m_subject.attendee;
    const bool hasSign = m_subject.kind == voice::VideoKind::Camera && (attendee.muted || attendee.poorLink);
    const int signWidth = hasSign ? TileSign + TileInset : 0;
    painter.setFont(theme::captionFont(font()));
    const QFontMetrics metrics = painter.fontMetrics();
    const QString text = metrics.elidedText(caption(), Qt::ElideRight, width() - 4 * TileInset - signWidth);
    const QSize plateSize(metrics.horizontalAdvance(text) + 2 * TileInset + signWidth, metrics.height() + 4);
    const QRect plate = QStyle::alignedRect(layoutDirection(), Qt::AlignLeading | Qt::AlignBottom, plateSize,
                                            rect().adjusted(TileInset, 0, -TileInset, -TileInset));
    painter.fillRect(plate, TileColors.surface);
    painter.setPen(TileColors.text);
    painter.drawText(plate.adjusted(0, 0, -signWidth, 0), Qt::AlignCenter, text);
    if (hasSign) {
        paintIcon(painter,
                  {plate.right() - signWidth, plate.center().y() - TileSign / 2 + 1, TileSign, TileSign},
                  attendee.poorLink ? u"weak-link"_s : u"microphone-off"_s,
                  attendee.poorLink ? TileColors.warningText : TileColors.dangerText);
    }
}

} // namespace sotto::gui
