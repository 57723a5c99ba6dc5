#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

#include <QListWidget>

namespace sotto::gui {

/// Makes a new group or room, or adds people to one.
class PickPeopleSheet : public Sheet {
    Q_OBJECT

public:
    /// Without a `group`, it also asks for a title.
    PickPeopleSheet(Workspace& workspace, const std::optional<core::Group>& group, QWidget* opener,
                    bool makesRoom = false);

Q_SIGNALS:
    void groupReady(const QString& id);

private:
    void addRoomChoices();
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
    /// Null unless it makes a room.
    QCheckBox* m_open = nullptr;
};

} // namespace sotto::gui
