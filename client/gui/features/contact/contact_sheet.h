#pragma once

#include "client/gui/features/contact/qr_code.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::core {
class Contacts;
} // namespace sotto::core

namespace sotto::gui {

/// Who someone is: the safety number, and the user's decisions about that key and that person.
class ContactSheet : public Sheet {
    Q_OBJECT

public:
    ContactSheet(Workspace& workspace, const QString& name, QWidget* parent);

    /// For a colleague or a guest.
    static void confirmRemoval(QWidget* opener, const QString& title, const QString& name,
                               const std::function<void()>& remove);

private:
    struct Details {
        core::Contact contact;
        QString safetyNumber;
    };

    static Result<Details> readDetails(core::Contacts& contacts, const QString& name);

    void buildLayout(const Face& face);
    void load();
    void showDetails(const Details& details);
    void decide(const std::function<Result<>(core::Contacts&, const QString&)>& decision);
    void verify();
    void vouch();
    void removeGuest();

    Workspace& m_workspace;
    CoreThread& m_core;
    QString m_name;
    QString m_safetyNumber;
    QLabel* m_title;
    QLabel* m_trustState;
    QrCode* m_code;
    QLabel* m_digits;
    QLineEdit* m_theirNumber;
    QLabel* m_error;
    QPushButton* m_block;
    QPushButton* m_unblock;
    QPushButton* m_unverify;
    QPushButton* m_verify;
    QLabel* m_teamState;
    QPushButton* m_vouch;
    QPushButton* m_remove;
};

} // namespace sotto::gui
