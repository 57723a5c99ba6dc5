#pragma once

#include <QString>

#include <cstdint>

namespace sotto::core {

/// What a file system takes in a name.
struct NameRules {
    /// In bytes of UTF-8.
    qsizetype longest = 255;
    /// Windows's own, which also hold on FAT and on its shares.
#ifdef Q_OS_WIN
    bool ofWindows = true;
#else
    bool ofWindows = false;
#endif
};

/// What to call a file that its sender called `offered`: no path, nothing hidden, nothing that a terminal or
/// a file manager would show as something else, and short enough, with the extension kept.
/// A `copy` above 1 goes into the name, as in "notes (2).txt".
QString safeFileName(const QString& offered, int copy = 1, NameRules rules = {});

} // namespace sotto::core
