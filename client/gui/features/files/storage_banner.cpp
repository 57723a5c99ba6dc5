#include "client/gui/features/files/storage_banner.h"

#include "client/core/api/wording.h"
#include "client/gui/widgets/bidi.h"

namespace sotto::gui {

StorageBanner::StorageBanner(Workspace& workspace) : Banner(u"warning"_s, u"storageBanner"_s) {
    using Side = StorageSheet::Side;
    QPushButton* open = makeButton(tr("Storage…"), u"openStorage"_s, "inBanner");
    QPushButton* dismiss = makeButton(tr("Dismiss"), u"dismissStorage"_s, "inBanner");
    addButton(open);
    addButton(dismiss);
    connect(dismiss, &QPushButton::clicked, this, [this] { setText({}); });
    connect(open, &QPushButton::clicked, this, [this, &workspace] {
        (new StorageSheet(workspace, m_side, this))->open();
        setText({});
    });

    const CoreThread* core = &workspace.core;
    connect(core, &CoreThread::quotaNear, this,
            [this](const Error& warning) { warn(core::describe(warning), Side::Server); });
    connect(core, &CoreThread::transferChanged, this, &StorageBanner::noteTransfer);
    connect(core, &CoreThread::fetchHeldUp, this, [this](const Error& cause) {
        if (cause.code == ErrorCode::DiskFull && !std::exchange(m_toldOfFullDisk, true))
            warn(tr("This computer is short of space, so files wait on the server."), Side::Computer);
    });
    connect(core, &CoreThread::uploadLost, this, [this](const core::ListedFile& upload) {
        warn(tr("The server has lost %1, and this computer has no copy. Send it again.")
                 .arg(isolated(upload.name)),
             Side::Server);
    });
}

void StorageBanner::warn(const QString& text, StorageSheet::Side side) {
    m_side = side;
    setText(text);
}

void StorageBanner::noteTransfer(const core::Transfer& transfer) {
    if (transfer.cause && transfer.cause->code == ErrorCode::FileQuota && !m_refused.contains(transfer.id)) {
        m_refused.insert(transfer.id);
        warn(core::describe(*transfer.cause), StorageSheet::Side::Server);
    }
}

} // namespace sotto::gui
