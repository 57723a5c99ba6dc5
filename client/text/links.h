#pragma once

#include <QString>

namespace sotto::text {

/// How much of `text`, which starts with a link's scheme, belongs to the link and not to the sentence around
/// it.
qsizetype linkLength(QStringView text);

} // namespace sotto::text
