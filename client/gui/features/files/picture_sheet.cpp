#include "client/gui/features/files/picture_sheet.h"

#include "client/core/api/search.h"
#include "client/gui/features/files/attachments.h"
#include "client/gui/media/media_kind.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/state/previews.h"

#include <QGuiApplication>
#include <QKeyEvent>

namespace sotto::gui {
namespace {

constexpr QSize LargestViewedPicture(4096, 4096);
constexpr QSize LargestViewedAnimation(1024, 1024);
constexpr double ZoomStep = 1.5;
constexpr double PanStep = 80;

/// An empty entry if there is none.
Result<core::Entry> pictureNextTo(core::Client& client, const core::Entry& entry, bool isLater) {
    const core::SearchQuery query{.conversation = entry.conversation,
                                  .oldestFirst = isLater,
                                  .holding = core::SearchQuery::Holding::File};
    for (std::optional<core::SearchCursor> from({entry.row, entry.lamport}); from;) {
        const auto step = client.search().step(query, from, 1);
        if (!step)
            return step.error();
        if (core::Entry hit = step->hits.value(0);
            mediaKindOf(hit) == MediaKind::Picture && fitsInMemory(hit, true))
            return hit;
        from = step->next;
    }
    return core::Entry();
}

QToolButton* makeStepButton(bool isLater, const QString& label) {
    return makeIconButton(themedIcon(isLater == QGuiApplication::isLeftToRight() ? u"right"_s : u"left"_s),
                          label, isLater ? u"nextPicture"_s : u"previousPicture"_s);
}

} // namespace

PictureSheet::PictureSheet(CoreThread& core, const core::Entry& entry, QWidget* opener)
    : Sheet(tr("Picture"), u"pictureSheet"_s, opener, Place::Page), m_core(core),
      m_steps{makeStepButton(false, tr("Previous picture")), makeStepButton(true, tr("Next picture"))},
      m_view(new PictureView), m_about(makeLabel({}, "muted", u"pictureAbout"_s)) {
    QToolButton* smaller = makeIconButton(themedIcon(u"minus"_s), tr("Zoom out (-)"), u"zoomOut"_s);
    QToolButton* larger = makeIconButton(themedIcon(u"plus"_s), tr("Zoom in (+)"), u"zoomIn"_s);
    QToolButton* save = makeIconButton(themedIcon(u"save"_s), tr("Save…"), u"savePicture"_s);
    for (QToolButton* button : {smaller, larger, save})
        addToTitle(button);
    m_view->setObjectName(u"picture"_s);
    m_view->setFocusPolicy(Qt::StrongFocus);
    m_view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_about->setAlignment(Qt::AlignCenter);
    body().addLayout(makeRow({m_steps[0], m_view, m_steps[1]}, 4), 1);
    body().addWidget(m_about);

    connect(smaller, &QToolButton::clicked, this, [this] { m_view->zoomBy(1 / ZoomStep); });
    connect(larger, &QToolButton::clicked, this, [this] { m_view->zoomBy(ZoomStep); });
    connect(save, &QToolButton::clicked, this,
            [this, opener] { Attachments::save(m_core, m_entry, opener); });
    for (const bool isLater : {false, true})
        connect(m_steps[isLater ? 1 : 0], &QToolButton::clicked, this, [this, isLater] { step(isLater); });
    const auto closeIfGone = [this](const QList<core::Entry>& entries) {
        if (std::ranges::any_of(
                entries, [this](const core::Entry& each) { return each.row == m_entry.row && !each.file; }))
            reject();
    };
    connect(&core, &CoreThread::entriesRemoved, this, closeIfGone);
    connect(&core, &CoreThread::entriesUpdated, this, closeIfGone);
    showEntry(entry);
}

void PictureSheet::showEntry(const core::Entry& entry) {
    m_entry = entry;
    m_work = std::make_unique<QObject>();
    m_view->setPicture({});
    m_view->setAccessibleName(EntryWording::spoken(entry));
    m_view->setFocus();
    showMessage(m_about, tr("%1: %2").arg(EntryWording::author(entry), EntryWording::preview(entry)));
    loadFile(m_core, entry, m_work.get(), std::bind_front(&PictureSheet::showFile, this));
    findNeighbour(false);
    findNeighbour(true);
}

void PictureSheet::showFile(const QByteArray& file) {
    decodeStillLater(
        Decoder::Kind::Picture, [file] { return file; }, LargestViewedPicture, m_work.get(),
        [this, file](const Still& still) {
            m_view->setPicture(still.picture);
            if (still.picture.isNull())
                showMessage(m_about, tr("This picture cannot be shown. You can still try to save it."));
            if (still.length == WallTime())
                return;
            auto* playback = new Playback(Decoder::Kind::Picture, file, LargestViewedAnimation);
            playback->setParent(m_work.get());
            connect(playback, &Playback::advanced, this, [this, playback] {
                if (!playback->frame().isNull())
                    m_view->setPicture(playback->frame());
            });
        });
}

void PictureSheet::findNeighbour(bool isLater) {
    const std::size_t side = isLater ? 1 : 0;
    m_steps[side]->setEnabled(false);
    m_core.call<core::Entry>(
        m_work.get(),
        [entry = m_entry, isLater](core::Client& client) { return pictureNextTo(client, entry, isLater); },
        [this, side](const Result<core::Entry>& found) {
            m_neighbours[side] = found ? *found : core::Entry();
            m_steps[side]->setEnabled(m_neighbours[side].row != 0);
        });
}

void PictureSheet::step(bool isLater) {
    if (const std::size_t side = isLater ? 1 : 0; m_steps[side]->isEnabled())
        showEntry(core::Entry(m_neighbours[side]));
}

void PictureSheet::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const double sideways = key == Qt::Key_Left ? PanStep : key == Qt::Key_Right ? -PanStep : 0;
    if (sideways != 0 && m_view->zoom() == 1)
        step((key == Qt::Key_Right) != isRightToLeft());
    else if (sideways != 0)
        m_view->panBy({sideways, 0});
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        m_view->panBy({0, key == Qt::Key_Up ? PanStep : -PanStep});
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal)
        m_view->zoomBy(ZoomStep);
    else if (key == Qt::Key_Minus || key == Qt::Key_0)
        m_view->zoomBy(key == Qt::Key_0 ? 0 : 1 / ZoomStep);
    else
        Sheet::keyPressEvent(event);
}

} // namespace sotto::gui
