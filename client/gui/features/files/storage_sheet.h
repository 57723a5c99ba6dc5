#pragma once

#include "client/gui/features/files/file_list.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// What files take on the server and on this computer, and how to free either.
class StorageSheet : public Sheet {
    Q_OBJECT

public:
    enum class Side : std::uint8_t { Server, Computer };

    StorageSheet(Workspace& workspace, Side side, QWidget* opener);

private:
    void buildLayout(int windowHeight);
    void addFetchLimits(qint64 chosen);
    void switchSide();
    void load();
    void showServer(const Result<core::ServerUsage>& usage);
    void showComputer(const Result<core::LocalUsage>& usage);
    void showFiles(const QList<core::ListedFile>& files);
    void showTicked();
    void freeUploads();
    void dropCopies();
    void change(const std::function<Result<>(core::Client&)>& work);

    CoreThread& m_core;
    QList<core::ListedFile> m_files;
    /// Counts loads, so that the answer to one that was superseded is dropped.
    int m_generation = 0;
    QTimer m_reloadSoon;
    QPushButton* m_server;
    QPushButton* m_computer;
    QLabel* m_total;
    QProgressBar* m_quota;
    QLabel* m_advice;
    FileList* m_list;
    QLabel* m_error;
    QCheckBox* m_byChat;
    QPushButton* m_free;
    QWidget* m_limits;
};

} // namespace sotto::gui
