#pragma once

#include "client/gui/features/search/search_model.h"
#include "client/gui/features/sidebar/list_pane.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Searches the messages of one chat, or of all, as the user types.
class SearchSheet : public Sheet {
    Q_OBJECT

public:
    /// `conversation` is the open chat, or empty.
    SearchSheet(Workspace& workspace, const QString& conversation, bool everywhere, QWidget* opener);

Q_SIGNALS:
    void chosen(const sotto::core::Entry& entry);
    /// Without the filters.
    void wordsChanged(const QString& words);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showProgress();
    void showFilters(const Workspace& workspace, QWidget* anchor);

    SearchModel* m_model;
    QLineEdit* m_query;
    ListPane* m_hits;
    QProgressBar* m_progress;
};

} // namespace sotto::gui
