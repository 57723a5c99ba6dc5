#include "client/gui/chat/compose_bar.h"

#include "client/core/conversations.h"
#include "client/core/wording.h"

#include <QGuiApplication>
#include <QScopedValueRollback>

namespace sotto::gui {

ComposeBar::ComposeBar(CoreThread& core)
    : m_core(core), m_drafts(core), m_composer(new Composer),
      m_send(
          makeIconButton(themedIcon(u"send"_s, &theme::Colors::onAccent), tr("Send"), u"send"_s, "primary")),
      m_error(makeErrorLabel(u"composeError"_s)) {
    QBoxLayout* row = makeRow({m_composer});
    row->addWidget(m_send, 0, Qt::AlignBottom);
    QBoxLayout* column = makeColumn({m_error}, 6);
    column->addLayout(row);
    column->setContentsMargins(theme::TimelineMargin, 10, theme::TimelineMargin, 9);
    setLayout(column);
    setLook(this, "bottomBar");
    setFocusProxy(m_composer);

    connect(m_composer, &Composer::textChanged, this, &ComposeBar::noteEdit);
    connect(m_composer, &Composer::submitted, this, &ComposeBar::send);
    connect(m_send, &QToolButton::clicked, this, [this] {
        QGuiApplication::inputMethod()->commit();
        send();
    });
    connect(m_composer, &Composer::overflowed, this,
            [this] { showMessage(m_error, core::describe({ErrorCode::MessageTooLong})); });
}

void ComposeBar::open(const core::Chat& chat) {
    // A word that is still being composed belongs to the chat that it was typed in.
    if (m_composer->hasFocus())
        QGuiApplication::inputMethod()->commit();
    m_chat = chat;
    loadDraft();
}

void ComposeBar::loadDraft() {
    const QScopedValueRollback loading(m_loadingDraft, true);
    m_composer->load(m_drafts.of(m_chat));
}

void ComposeBar::noteEdit() {
    const QString text = m_composer->text();
    m_send->setEnabled(!QStringView(text).trimmed().isEmpty());
    showMessage(m_error, {});
    if (!m_loadingDraft && text != m_drafts.of(m_chat))
        m_drafts.edit(m_chat.contact.name, text);
}

void ComposeBar::send() {
    if (!m_send->isEnabled())
        return;
    const QString text = m_composer->text();
    if (const auto checked = core::checkText(text); !checked) {
        showMessage(m_error, core::describe(checked.error()));
        return;
    }
    m_drafts.send(m_chat.contact.name, text, [this, name = m_chat.contact.name](const Result<>& result) {
        if (result)
            return;
        if (name == m_chat.contact.name)
            loadDraft();
        if (name == m_chat.contact.name && isVisible())
            showMessage(m_error, core::describe(result.error()));
        else
            Q_EMIT m_core.problem(result.error());
    });
    loadDraft();
    m_composer->setFocus();
    Q_EMIT sent();
}

} // namespace sotto::gui
