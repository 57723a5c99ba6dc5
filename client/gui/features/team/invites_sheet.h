#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

#include <QTextEdit>

namespace sotto::gui {

/// Makes links for new colleagues, and revokes those that are unused.
class InvitesSheet : public Sheet {
    Q_OBJECT

public:
    InvitesSheet(Workspace& workspace, QWidget* opener);

private:
    void makeLinks();
    /// One after another. Each line of `people` is one of them.
    void invite(QStringList people);
    void showLink(const QString& line);
    void showInvites();
    void revoke();

    Workspace& m_workspace;
    QList<core::OpenInvite> m_invites;
    QSet<QString> m_proposed;
    QStringList m_unnamed;
    bool m_wereCopied = false;
    QTextEdit* m_people;
    QPushButton* m_make;
    QTextEdit* m_links;
    QPushButton* m_copy;
    QLabel* m_error;
    QLabel* m_caption;
    QListWidget* m_list;
    QPushButton* m_revoke;
};

} // namespace sotto::gui
