#pragma once

#include <QString>

namespace sotto::gui {

/// What the program was started with.
struct Launch {
    QString profile;
    QString link;
    /// Empty if the user is to be asked.
    QString passphrase;
};

} // namespace sotto::gui
