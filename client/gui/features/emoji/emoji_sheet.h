#pragma once

#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Unicode's emoji, searchable by their English names.
class EmojiSheet : public Sheet {
    Q_OBJECT

public:
    explicit EmojiSheet(QWidget* opener);

Q_SIGNALS:
    /// After the sheet has closed.
    void picked(const QString& emoji);

private:
    void pick(const QModelIndex& index);
};

} // namespace sotto::gui
