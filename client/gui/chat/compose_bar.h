#pragma once

#include "client/gui/chat/composer.h"
#include "client/gui/chat/drafts.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// The composer and its send button, for the chat that is open.
class ComposeBar : public QWidget {
    Q_OBJECT

public:
    explicit ComposeBar(CoreThread& core);

    void open(const core::Chat& chat);

Q_SIGNALS:
    void sent();

private:
    void loadDraft();
    void noteEdit();
    void send();

    CoreThread& m_core;
    Drafts m_drafts;
    core::Chat m_chat;
    Composer* m_composer;
    QToolButton* m_send;
    QLabel* m_error;
    bool m_loadingDraft = false;
};

} // namespace sotto::gui
