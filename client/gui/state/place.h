#pragma once

#include <QByteArray>
#include <QString>

namespace sotto::gui {

/// Where the reader is: in which chat, and where in it.
struct Place {
    /// Empty if no chat is open.
    QString conversation;
    /// Whether the view follows the end. The entry is then the last one, and otherwise the one at the top.
    bool atEnd = true;
    qint64 row = 0;
    qint64 lamport = 0;
    /// How far below the top of the view that entry ends.
    int bottom = 0;

    bool operator==(const Place&) const = default;

    QByteArray encode() const;
    /// No chat, if `stored` is not what encode() gives.
    static Place decode(const QByteArray& stored);
};

} // namespace sotto::gui
