#include "client/core/search/query.h"

namespace sotto::core {

QString searchedText(const Entry& entry) {
    QStringList parts{entry.words()};
    if (entry.file)
        parts.append(entry.file->name);
    for (const PollOption& option : entry.options)
        parts.append(option.text);
    for (const text::Span& span : entry.spans) {
        if (!span.link.isEmpty() && !span.label.isEmpty())
            parts.append(span.label);
    }
    return parts.join(u'\n');
}

} // namespace sotto::core
