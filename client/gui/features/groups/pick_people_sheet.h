#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

#include <QListWidget>

namespace sotto::gui {

/// Makes a new group, or adds people to one.
class PickPeopleSheet : public Sheet {
    Q_OBJECT

public:
    /// Without a `group`, it also asks for a title.
    PickPeopleSheet(Workspace& workspace, const std::optional<core::Group>& group, QWidget* opener);

Q_SIGNALS:
    void groupReady(const QString& id);

private:
    void offer(const QString& name);
    void filter();
    void tickFirstMatch();
    void submit();

    Workspace& m_workspace;
    QString m_groupId;
    /// Listed already, or not to be listed.
    QSet<QString> m_known;
    QLineEdit* m_title;
    QLineEdit* m_search;
    QListWidget* m_people;
    QLabel* m_error;
    QPushButton* m_submit;
};

} // namespace sotto::gui
