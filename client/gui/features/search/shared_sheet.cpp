#include "client/gui/features/search/shared_sheet.h"

#include "client/gui/features/files/picture_sheet.h"
#include "client/gui/features/sidebar/list_pane.h"
#include "client/gui/images/pictures.h"
#include "client/gui/media/media_kind.h"
#include "client/gui/state/previews.h"

#include <QPainter>
#include <QPainterPath>

namespace sotto::gui {
namespace {

constexpr int ThumbnailSide = 106;

bool isVisual(const core::Entry& entry) {
    return Previews::isPicture(entry, true);
}

class ThumbnailDelegate : public QAbstractItemDelegate {
public:
    ThumbnailDelegate(Workspace& workspace, const SearchModel& model, QListView& grid)
        : QAbstractItemDelegate(&grid), m_workspace(workspace), m_model(model), m_previews(workspace.core) {
        connect(&m_previews, &Previews::loaded, grid.viewport(), qOverload<>(&QWidget::update));
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const core::Entry& entry = m_model.hit(index.row());
        QPainterPath box;
        box.addRoundedRect(option.rect.adjusted(2, 2, -2, -2), 8, 8);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->fillPath(box, theme::colors().raised);
        const QImage picture = m_workspace.showsPicturesOf(entry) ? m_previews.of(entry).picture : QImage();
        const QRect middle = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {28, 28}, option.rect);
        if (!picture.isNull())
            paintPicture(*painter, box, picture);
        if (const bool isVideo = mediaKindOf(entry) == MediaKind::Video; isVideo || picture.isNull())
            paintIcon(*painter, middle, isVideo ? u"play"_s : u"picture"_s,
                      picture.isNull() ? theme::colors().outline : QColor(Qt::white));
        if (option.state.testFlag(QStyle::State_HasFocus))
            painter->strokePath(box, QPen(theme::colors().accentText, 3));
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {ThumbnailSide, ThumbnailSide};
    }

private:
    Workspace& m_workspace;
    const SearchModel& m_model;
    mutable Previews m_previews;
};

} // namespace

SharedSheet::SharedSheet(Workspace& workspace, const QString& conversation, QWidget* opener)
    : Sheet(tr("Shared in this chat"), u"sharedSheet"_s, opener, Place::Side) {
    using Holding = core::SearchQuery::Holding;
    auto* model = new SearchModel(workspace, this);
    auto* list = new ListPane(*model, *new RowDelegate(workspace, this), u"sharedList"_s,
                              tr("Files and links"), u"file"_s);
    auto* grid = new QListView;
    grid->setObjectName(u"sharedMedia"_s);
    grid->setAccessibleName(tr("Pictures and videos"));
    grid->setModel(model);
    grid->setItemDelegate(new ThumbnailDelegate(workspace, *model, *grid));
    grid->setFlow(QListView::LeftToRight);
    grid->setWrapping(true);
    grid->setResizeMode(QListView::Adjust);
    grid->setUniformItemSizes(true);
    QPushButton* media = makeChoice(tr("Media"), u"sharedMediaTab"_s, true);
    QPushButton* files = makeChoice(tr("Files"), u"sharedFilesTab"_s, false);
    QPushButton* links = makeChoice(tr("Links"), u"sharedLinksTab"_s, false);
    body().addLayout(makeRow({media, files, links}, 4));
    body().addWidget(grid, 1);
    body().addWidget(list, 1);

    const auto search = [model, conversation, media, links] {
        model->search(
            {.conversation = conversation, .holding = links->isChecked() ? Holding::Link : Holding::File},
            [areLinks = links->isChecked(), areMedia = media->isChecked()](const core::Entry& entry) {
                return areLinks || isVisual(entry) == areMedia;
            });
    };
    connect(model, &SearchModel::progressed, this, [model, grid, list, media] {
        const bool showsGrid = media->isChecked() && model->rowCount() > 0;
        grid->setVisible(showsGrid);
        list->setHidden(showsGrid);
        list->emptyState().setContent(model->isSearching() ? tr("Searching…") : tr("Nothing here yet"),
                                      tr("What is sent in this chat gathers here."));
    });
    for (const QPushButton* tab : {media, files, links})
        connect(tab, &QPushButton::clicked, this, search);
    connect(list, &ListPane::rowChosen, this,
            [this, model](int row) { Q_EMIT chosen(core::Entry(model->hit(row))); });
    const auto open = [this, model, &core = workspace.core](const QModelIndex& index) {
        if (const core::Entry entry = model->hit(index.row()); mediaKindOf(entry) == MediaKind::Video)
            Q_EMIT chosen(entry);
        else if (!covers(this))
            (new PictureSheet(core, entry, parentWidget()))->open();
    };
    connect(grid, &QListView::clicked, this, open);
    connect(grid, &QListView::activated, this, open);
    media->setFocus();
    search();
}

} // namespace sotto::gui
