#pragma once

#include <QList>
#include <QUrl>

#include <optional>

namespace sotto::text {

/// A part of a message that is shown in a special way.
struct Span {
    /// Block, Quote and Item are whole lines.
    enum class Look : std::uint8_t { Code, Bold, Italic, Struck, Spoiler, Block, Quote, Item };

    int start = 0;
    int length = 0;
    /// An http, https or mailto address; empty for code and for a mention.
    QUrl link;
    /// The user name after an @.
    QString mention;
    /// Of what is neither a link nor a mention.
    Look look = Look::Code;
    /// A labelled link's address as it was typed, or a Block's language.
    QString label;

    bool is(Look wanted) const { return look == wanted && link.isEmpty() && mention.isEmpty(); }
    int end() const { return start + length; }
};

/// The links, @mentions, `code` and ```blocks of code```, in order. Dots after a name end the sentence,
/// except for those that `reader`'s own name ends with.
QList<Span> findSpans(QStringView text, const QString& reader = {});

/// The start of a user name, if `text` ends in the middle of a mention. It has one unit for each of the
/// text's.
std::optional<QString> unfinishedMention(QStringView text);

} // namespace sotto::text
