#pragma once

#include "client/gui/features/call/calls.h"
#include "client/gui/features/call/ringer.h"
#include "client/gui/widgets/banner.h"

namespace sotto::gui {

/// All that calls show, above whichever chat is open: a ring, a call to join, the call itself, and why the
/// last one ended. It takes no room while there is nothing to show, and never takes the focus.
class CallPanel : public QWidget {
    Q_OBJECT

public:
    /// `calls` outlives the panel.
    explicit CallPanel(Calls& calls);

    /// A call in progress that does not ring is offered only in its own chat.
    void setOpenConversation(const QString& conversation);

private:
    QWidget* buildOffer();
    void refresh();
    std::optional<voice::OpenCall> chooseOffer() const;
    void explain(const voice::CallEnd& end);

    Calls& m_calls;
    QString m_openConversation;
    std::optional<voice::OpenCall> m_offered;
    QLabel* m_offerTitle;
    QLabel* m_offerText;
    QPushButton* m_answer;
    QPushButton* m_decline;
    QWidget* m_offer;
    QWidget* m_cards;
    Banner* m_notice;
    Ringer m_ringer;
};

/// For a chat's header: joins the call in the conversation that `conversation` gives, or starts one.
QToolButton* makeCallButton(Calls& calls, std::function<QString()> conversation);
/// The same, after a look at what the camera sees.
QToolButton* makeVideoCallButton(Calls& calls, std::function<QString()> conversation);

} // namespace sotto::gui
