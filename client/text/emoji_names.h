#pragma once

#include <QString>

namespace sotto::text {

/// The emoji that goes by a short name such as "thumbsup" or "party_popper". Empty if none is known.
QString emojiNamed(const QString& name);

} // namespace sotto::text
