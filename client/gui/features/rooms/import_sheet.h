#pragma once

#include "client/core/api/slack_import.h"
#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Imports a Slack export for as long as it is open, and lists what came of each channel.
class ImportSheet : public Sheet {
    Q_OBJECT

public:
    ImportSheet(CoreThread& core, const QString& path, QWidget* opener);

    void done(int result) override;

private:
    /// One piece of news from the core.
    struct Step {
        int percent = -1;
        std::optional<core::ImportedRoom> room;
        std::optional<core::LeftOutOfImport> end;
    };

    static void start(core::Client& client, const QString& path, const core::Callback<Step>& tell);
    void take(const Result<Step>& step);
    static QString inWords(const core::LeftOutOfImport& leftOut);

    CoreThread& m_core;
    QProgressBar* m_progress;
    QListWidget* m_rooms;
    QLabel* m_state;
    QLabel* m_error;
};

} // namespace sotto::gui
