#pragma once

#include "client/text/spans.h"

namespace sotto::text {

struct Rendering {
    QString text;
    /// By start. They may nest.
    QList<Span> spans;
};

/// Reads **bold**, *italic* or _italic_, ~~struck~~, `code`, fenced blocks, > quotes, - lists, ||spoilers||
/// and [labelled](links). All else that Markdown knows stays as it was typed. `reader` is as for findSpans().
Rendering render(QStringView source, const QString& reader = {});
/// Whether render() makes more of it than findSpans() does.
bool hasMarkup(QStringView source);

/// For previews and notifications.
QString withoutSpoilers(QString text, const QList<Span>& spans);

} // namespace sotto::text
