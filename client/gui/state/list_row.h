#pragma once

#include "client/text/folding.h"

#include <QMetaType>
#include <QString>

namespace sotto::gui {

/// What a row of the sidebar shows beside the name, which is the display role.
struct ListRow {
    static constexpr int Role = Qt::UserRole;

    /// Shown in place of the name, unless it is empty.
    QString title;
    /// Stands before `detail`, in the accent colour.
    QString prefix;
    QString detail;
    /// The parts of it that stand out.
    QList<text::TextRange> matches;
    /// Shown in place of both, but not while the chat is open.
    QString draft;
    QString time;
    /// The icon for the state of our last message.
    QString deliveryIcon;
    int unread = 0;
    bool mentioned = false;
    /// It has a badge without a number.
    bool markedUnread = false;
    bool isRoom = false;
    bool verified = false;
    bool pinned = false;
    bool muted = false;
    bool showsTyping = false;
    /// `detail` needs the user's attention.
    bool alarming = false;
};

} // namespace sotto::gui
