#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/controls.h"

namespace sotto::core {
class Contacts;
} // namespace sotto::core

namespace sotto::gui {

/// Takes the composer's place while the user cannot write to someone: it says why, and offers the way on.
class ContactBar : public QWidget {
    Q_OBJECT

public:
    explicit ContactBar(CoreThread& core);

    void setContact(const core::Contact& contact);
    /// False if no request can be sent now.
    bool focusNote();

Q_SIGNALS:
    void safetyNumberRequested();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Stacks the controls where their texts do not fit side by side.
    void arrangeControls();
    using Decision = Result<> (core::Contacts::*)(const QString&);

    QPushButton* makeDecisionButton(const QString& text, const QString& name, const char* look,
                                    Decision decision);
    QString explanation() const;
    QList<QWidget*> offeredControls() const;
    void sendRequest();
    core::Callback<> startWaiting();

    CoreThread& m_core;
    core::Contact m_contact;
    bool m_waiting = false;
    QBoxLayout* m_controls = nullptr;
    QLabel* m_explanation;
    QLabel* m_error;
    QLineEdit* m_note;
    QPushButton* m_request;
    QPushButton* m_accept;
    QPushButton* m_decline;
    QPushButton* m_block;
    QPushButton* m_unblock;
    QPushButton* m_compare;
    QPushButton* m_trust;
};

} // namespace sotto::gui
