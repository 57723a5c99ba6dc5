#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Who has read one of the user's messages in a group, and who has it. It follows the receipts as they come.
class ReadersSheet : public Sheet {
    Q_OBJECT

public:
    ReadersSheet(CoreThread& core, qint64 row, QWidget* opener);

private:
    void load();
    void showReaders(const core::Entry& entry);

    CoreThread& m_core;
    qint64 m_row;
    QLabel* m_summary;
    QListWidget* m_list;
};

} // namespace sotto::gui
