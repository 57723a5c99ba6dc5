#pragma once

#include <QList>
#include <QUrl>

namespace sotto::gui {

/// A part of a message that is shown in a special way. Its characters all stay as they were written.
struct TextSpan {
    int start = 0;
    int length = 0;
    /// An http, https or mailto address; empty for code and for a mention.
    QUrl link;
    /// The user name after an @.
    QString mention;
};

/// The links, @mentions, `code` and ```blocks of code``` that start before `end`, in order.
QList<TextSpan> findSpans(const QString& text, qsizetype end);
bool mentions(const QString& text, const QString& name);

} // namespace sotto::gui
