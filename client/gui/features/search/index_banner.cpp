#include "client/gui/features/search/index_banner.h"

namespace sotto::gui {

IndexBanner::IndexBanner(CoreThread& core) {
    QLabel* text = makeLineLabel("caption", u"indexText"_s);
    QProgressBar* progress = makeProgressBar(u"indexProgress"_s);
    text->setText(tr("Preparing a faster search…"));
    progress->setAccessibleName(text->text());
    setLayout(makeRow({text, progress}, 14));
    layout()->setContentsMargins(theme::TimelineMargin, 6, theme::TimelineMargin, 6);
    setLook(this, "topBar");
    hide();
    connect(&core, &CoreThread::indexing, this, [this, progress](int percent) {
        progress->setValue(percent);
        setVisible(percent < 100);
    });
}

} // namespace sotto::gui
