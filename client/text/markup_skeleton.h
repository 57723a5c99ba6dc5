#pragma once

#include "client/text/spans.h"

namespace sotto::text {

/// What the Markdown parser gets in the place of `source`: one ASCII byte for each of its units, in which
/// only the markup of a chat is left. So headings, HTML, escapes and the insides of links never count, and
/// places carry over. Spoilers become $$. `found` is from findSpans().
QByteArray skeletonOf(QStringView source, const QList<Span>& found);

} // namespace sotto::text
