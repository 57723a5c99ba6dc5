#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// A list of messages from which the user goes to one: the pinned ones of a chat, or their mentions and
/// threads.
class EntryListSheet : public Sheet {
    Q_OBJECT

public:
    static EntryListSheet* ofPins(Workspace& workspace, const QString& chat, QWidget* opener);
    static EntryListSheet* ofActivity(Workspace& workspace, QWidget* opener);

Q_SIGNALS:
    void chosen(const sotto::core::Entry& entry);
    /// The user wants the thread under it.
    void threadChosen(const sotto::core::Entry& entry);

private:
    struct Source {
        QString tab;
        QString name;
        QString ifEmpty;
        std::function<Result<QList<core::Entry>>(core::Client&)> read;
        bool leadsToThreads = false;
    };

    EntryListSheet(Workspace& workspace, const QString& title, const QList<Source>& sources, QWidget* opener);
    void load();
    void showEntries(const QList<core::Entry>& entries);

    Workspace& m_workspace;
    Source m_source;
    QList<core::Entry> m_entries;
    QListWidget* m_list;
    QLabel* m_empty;
    QTimer m_reload;
};

} // namespace sotto::gui
