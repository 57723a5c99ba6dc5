#pragma once

#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Lists the keys.
class ShortcutsSheet : public Sheet {
    Q_OBJECT

public:
    explicit ShortcutsSheet(QWidget* opener);

private:
    using Shortcuts = QList<std::pair<QString, QKeySequence>>;
    void addGroup(const QString& title, const Shortcuts& shortcuts);
};

} // namespace sotto::gui
