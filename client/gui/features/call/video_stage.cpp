#include "client/gui/features/call/video_stage.h"

#include "client/gui/features/call/tile_layout.h"
#include "client/gui/theme/theme.h"

#include <QPainter>
#include <QStyle>

namespace sotto::gui {
namespace {

using Subject = VideoTile::Subject;
using voice::VideoKind;

/// A cough does not take the stage from someone who has only just got it.
constexpr auto SpeakerHold = 2s;
constexpr int StageMargin = 6;

/// The lowest whose lines are stretched by no more than a third.
int gradeFor(int lines) {
    return (lines > 240 ? 1 : 0) + (lines > 480 ? 1 : 0);
}

} // namespace

VideoStage::VideoStage(Calls& calls) : m_calls(calls), m_own(new VideoTile(this)) {
    setObjectName(u"videoStage"_s);
    m_own->setObjectName(u"ownTile"_s);
    m_own->setFocusPolicy(Qt::NoFocus);
    const CallVideo& video = calls.video();
    connect(&calls, &Calls::changed, this, &VideoStage::followCall);
    connect(&video, &CallVideo::ownPictureChanged, this,
            [this, &video] { m_own->setPicture(video.ownPicture()); });
    connect(&video, &CallVideo::pictureChanged, this, [this, &video](const voice::VideoTrack& track) {
        if (const auto tile = m_tiles.find(track); tile != m_tiles.end())
            tile->second->setPicture(video.pictureOf(track));
    });
    followCall();
}

void VideoStage::setArrangement(Arrangement arrangement) {
    m_arrangement = arrangement;
    if (arrangement == Arrangement::Grid)
        m_pinned.reset();
    arrange();
    Q_EMIT arrangementChanged();
}

bool VideoStage::event(QEvent* event) {
    // A window that is minimised hides its widgets in this way too.
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide)
        m_isSeen = event->type() == QEvent::Show;
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide || event->type() == QEvent::Resize)
        arrange();
    return QWidget::event(event);
}

void VideoStage::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), theme::Dark.surface);
}

void VideoStage::followCall() {
    const QList<voice::Attendee> others = m_calls.status().value_or(voice::CallStatus()).others;
    const auto current = std::ranges::find(others, m_speaker, &voice::Attendee::source);
    const auto speaking = std::ranges::find_if(others, &voice::Attendee::speaking);
    if (speaking != others.end() &&
        (current == others.end() || (!current->speaking && m_speakerHold.hasExpired()))) {
        m_speaker = speaking->source;
        m_speakerHold.setRemainingTime(SpeakerHold);
    }
    const qsizetype screens =
        std::ranges::count_if(others, [](const auto& other) { return other.offers.screen; });
    if (std::exchange(m_screens, screens) < screens && m_arrangement == Arrangement::Grid)
        setArrangement(Arrangement::Speaker);
    else
        arrange();
}

VideoStage::Subjects VideoStage::subjects() const {
    const voice::CallStatus status = m_calls.status().value_or(voice::CallStatus());
    Subjects all;
    for (const voice::Attendee& other : status.others) {
        all.append({other, VideoKind::Camera});
        if (other.offers.screen)
            all.append({other, VideoKind::Screen});
    }
    const bool isSilent = m_calls.sound().muted;
    const bool isFilmed = m_calls.video().camera() == CallVideo::Camera::On;
    all.append({{tr("You"), true, status.speaking && !isSilent, isSilent, false, 0, {isFilmed}},
                VideoKind::Camera,
                true});
    return all;
}

VideoStage::Subjects VideoStage::forSpeaker(Subjects all) const {
    const auto claim = [this](const Subject& subject) {
        return std::tuple(!subject.isUser, m_pinned == subject.track(), subject.kind == VideoKind::Screen,
                          subject.attendee.source == m_speaker, subject.attendee.offers.camera);
    };
    all.move(std::ranges::max_element(all, {}, claim) - all.begin(), 0);
    // The user always sees what they send. Those without a picture are the first to find no room.
    std::ranges::stable_sort(all.begin() + 1, all.end(), std::greater(), [](const Subject& subject) {
        return std::pair(subject.isUser, subject.attendee.offers[subject.kind]);
    });
    if (m_arrangement == Arrangement::Small)
        all.resize(all.size() > 1 && all[1].attendee.offers.camera ? 2 : 1);
    return all;
}

void VideoStage::arrange() {
    const bool isGrid = m_arrangement == Arrangement::Grid;
    const Subjects shown = isGrid ? subjects() : forSpeaker(subjects());
    const QRect area = rect().adjusted(StageMargin, StageMargin, -StageMargin, -StageMargin);
    const QList<QRect> places = isGrid ? gridOfTiles(area, shown.size()) : stageOfTiles(area, shown.size());
    protocol::VideoViews views;
    QSet<const VideoTile*> used;
    for (qsizetype index = 0; index < places.size(); ++index) {
        const Subject& subject = shown[index];
        VideoTile& tile = tileOf(subject);
        tile.setSubject(subject);
        tile.setGeometry(QStyle::visualRect(layoutDirection(), rect(), places[index]));
        tile.show();
        used.insert(&tile);
        if (m_isSeen && !subject.isUser && subject.attendee.offers[subject.kind])
            views.push_back({subject.track(), gradeFor(qRound(tile.height() * devicePixelRatioF()))});
        else if (!subject.isUser || m_calls.video().ownPicture().isNull())
            tile.setPicture(std::nullopt);
    }
    std::erase_if(m_tiles, [&used](const auto& each) {
        if (used.contains(each.second))
            return false;
        each.second->hide();
        each.second->deleteLater();
        return true;
    });
    m_own->setVisible(used.contains(m_own));
    m_calls.video().lookAt(views);
}

VideoTile& VideoStage::tileOf(const Subject& subject) {
    if (subject.isUser)
        return *m_own;
    VideoTile*& place = m_tiles[subject.track()];
    if (place == nullptr) {
        place = new VideoTile(this);
        connect(place, &VideoTile::clicked, this, [this, tile = place] { pin(tile->subject()); });
    }
    return *place;
}

void VideoStage::pin(const Subject& subject) {
    m_pinned = m_pinned == subject.track() ? std::nullopt : std::optional(subject.track());
    setArrangement(m_arrangement == Arrangement::Grid ? Arrangement::Speaker : m_arrangement);
}

} // namespace sotto::gui
