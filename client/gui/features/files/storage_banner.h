#pragma once

#include "client/gui/features/files/storage_sheet.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/banner.h"

namespace sotto::gui {

/// Says that files are running out of room, here or on the server, and leads to the storage page.
class StorageBanner : public Banner {
    Q_OBJECT

public:
    explicit StorageBanner(Workspace& workspace);

private:
    void warn(const QString& text, StorageSheet::Side side);
    void noteTransfer(const core::Transfer& transfer);

    StorageSheet::Side m_side = StorageSheet::Side::Server;
    /// Fetching and uploads are tried again and again, and each says so only once.
    bool m_toldOfFullDisk = false;
    QSet<core::TransferId> m_refused;
};

} // namespace sotto::gui
