#include "client/gui/features/emoji/emoji_sheet.h"

#include <QFile>
#include <QListView>
#include <QRegularExpression>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>

namespace sotto::gui {
namespace {

/// Reads lines such as "1F600 ; fully-qualified # 😀 E1.0 grinning face". Skin tones would make the list
/// twice as long, and Qt 6.4 draws keycaps in two pieces.
QStandardItemModel* readEmoji(QObject* parent) {
    static const QRegularExpression line(
        uR"(; fully-qualified +# (\S+) E[\d.]+ (?!keycap)(?!.*skin tone)(.+))"_s);
    QFile list(u":/emoji-test.txt"_s);
    const QString text = list.open(QIODevice::ReadOnly) ? QString::fromUtf8(list.readAll()) : QString();
    auto* model = new QStandardItemModel(parent);
    for (const QRegularExpressionMatch& match : line.globalMatch(text)) {
        auto* item = new QStandardItem(match.captured(1));
        item->setToolTip(match.captured(2));
        item->setAccessibleText(match.captured(2));
        item->setTextAlignment(Qt::AlignCenter);
        item->setSizeHint({39, 40});
        item->setEditable(false);
        model->appendRow(item);
    }
    return model;
}

} // namespace

EmojiSheet::EmojiSheet(QWidget* opener) : Sheet(tr("Emoji"), u"emojiSheet"_s, opener) {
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
    grid->setFixedHeight(280);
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
