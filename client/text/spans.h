#pragma once

#include <QList>
#include <QUrl>

#include <optional>

namespace sotto::text {

/// A part of a message that is shown in a special way. Its characters all stay as they were written.
struct Span {
    int start = 0;
    int length = 0;
    /// An http, https or mailto address; empty for code and for a mention.
    QUrl link;
    /// The user name after an @.
    QString mention;
};

/// The links, @mentions, `code` and ```blocks of code```, in order. Dots after a name end the sentence,
/// except for those that `reader`'s own name ends with.
QList<Span> findSpans(QStringView text, const QString& reader = {});

/// The start of a user name, if `text` ends in the middle of a mention. It has one unit for each of the
/// text's.
std::optional<QString> unfinishedMention(QStringView text);

} // namespace sotto::text
