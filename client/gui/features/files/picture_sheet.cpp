#include "client/gui/features/files/picture_sheet.h"

#include "client/gui/state/previews.h"
#include "client/gui/widgets/bidi.h"

namespace sotto::gui {

PictureSheet::PictureSheet(CoreThread& core, const core::Entry& entry, QWidget* opener)
    : Sheet(isolated(entry.text), u"pictureSheet"_s, opener) {
    QLabel* view = makeLabel(tr("Loading…"), "muted", u"picture"_s);
    view->setAlignment(Qt::AlignCenter);
    view->setAccessibleName(tr("Picture"));
    QPushButton* save = makeButton(tr("Save…"), u"savePicture"_s, "primary");
    body().addWidget(view);
    body().addLayout(makeRow({nullptr, save}));
    connect(save, &QPushButton::clicked, this, &PictureSheet::saveRequested);

    const QSize room = opener->window()->size() - QSize(96, 170);
    loadPicture(core, entry, room * devicePixelRatio(), this, [this, view](QImage picture) {
        if (picture.isNull()) {
            view->setText(tr("This picture cannot be shown. You can still try to save it."));
            return;
        }
        picture.setDevicePixelRatio(devicePixelRatio());
        view->setWordWrap(false);
        view->setPixmap(QPixmap::fromImage(picture));
        view->setMinimumSize(picture.deviceIndependentSize().toSize());
        widen(picture.deviceIndependentSize().toSize().width());
    });
    const auto closeIfGone = [this, row = entry.row](const QList<core::Entry>& entries) {
        if (std::ranges::any_of(entries,
                                [row](const core::Entry& each) { return each.row == row && !each.file; }))
            reject();
    };
    connect(&core, &CoreThread::entriesRemoved, this, closeIfGone);
    connect(&core, &CoreThread::entriesUpdated, this, closeIfGone);
}

} // namespace sotto::gui
