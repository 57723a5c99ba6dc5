#pragma once

#include <QList>
#include <QString>

namespace sotto::gui {

struct Emoji {
    QString symbol;
    /// In English.
    QString name;
};

/// In Unicode's order.
const QList<Emoji>& allEmoji();

} // namespace sotto::gui
