#include "client/gui/features/emoji/emoji_sheet.h"

#include "client/gui/features/emoji/emoji_list.h"

#include <QListView>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>

namespace sotto::gui {
namespace {

QStandardItemModel* readEmoji(QObject* parent) {
    auto* model = new QStandardItemModel(parent);
    for (const auto& [symbol, name] : allEmoji()) {
        auto* item = new QStandardItem(symbol);
        item->setToolTip(name);
        item->setAccessibleText(name);
        item->setTextAlignment(Qt::AlignCenter);
        item->setSizeHint({39, 40});
        item->setEditable(false);
        model->appendRow(item);
    }
    return model;
}

} // namespace

EmojiSheet::EmojiSheet(QWidget* opener) : Sheet(tr("Emoji"), u"emojiSheet"_s, opener, Place::Popover) {
    auto* matching = new QSortFilterProxyModel(this);
    matching->setSourceModel(readEmoji(this));
    matching->setFilterRole(Qt::ToolTipRole);
    matching->setFilterCaseSensitivity(Qt::CaseInsensitive);

    QLineEdit* search = makeField(tr("Search emoji"), u"emojiSearch"_s, tr("Search by English name"));
    QLabel* nothing = makeErrorLabel(u"noEmoji"_s);
    auto* grid = new QListView;
    grid->setObjectName(u"emojiGrid"_s);
    grid->setAccessibleName(tr("Emoji"));
    grid->setModel(matching);
    grid->setFlow(QListView::LeftToRight);
    grid->setWrapping(true);
    grid->setResizeMode(QListView::Adjust);
    grid->setUniformItemSizes(true);
    grid->setTextElideMode(Qt::ElideNone);
    grid->setFixedHeight(240);
    setLook(grid, "emoji");
    for (QWidget* part : std::initializer_list<QWidget*>{search, nothing, grid})
        body().addWidget(part);
    search->setFocus();

    connect(search, &QLineEdit::textChanged, this, [matching, nothing](const QString& query) {
        matching->setFilterFixedString(query.trimmed());
        showMessage(nothing, matching->rowCount() == 0 ? tr("No emoji has that name. Try a shorter word.")
                                                       : QString());
    });
    connect(search, &QLineEdit::returnPressed, this, [this, matching] { pick(matching->index(0, 0)); });
    connect(grid, &QListView::clicked, this, &EmojiSheet::pick);
    connect(grid, &QListView::activated, this, &EmojiSheet::pick);
}

void EmojiSheet::pick(const QModelIndex& index) {
    if (!index.isValid() || isHidden())
        return;
    accept();
    Q_EMIT picked(index.data().toString());
}

} // namespace sotto::gui
