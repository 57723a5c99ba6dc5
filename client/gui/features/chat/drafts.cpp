#include "client/gui/features/chat/drafts.h"

#include "client/core/api/conversations.h"

namespace sotto::gui {

Drafts::Drafts(CoreThread& core) : m_core(core) {
    m_saveSoon.setSingleShot(true);
    m_saveSoon.setInterval(1s);
    connect(&m_saveSoon, &QTimer::timeout, this, &Drafts::save);
}

Drafts::~Drafts() {
    save();
}

void Drafts::edit(const QString& name, const QString& text) {
    m_texts.insert(name, text);
    m_unsaved.insert(name);
    if (!m_saveSoon.isActive())
        m_saveSoon.start();
}

void Drafts::send(const QString& name, const QString& text, qint64 replyTo, bool alsoInChat,
                  const core::Callback<>& done) {
    m_texts.insert(name, {});
    m_unsaved.remove(name);
    m_core.call<>(
        this,
        [name, text, replyTo, alsoInChat](core::Client& client) {
            const auto sent =
                client.conversations().send(name, {text}, replyTo, alsoInChat, core::Markup::Markdown);
            // Here and not in the answer, which a closed window would never get. Only the sending is
            // reported.
            std::ignore = client.conversations().saveDraft(name, sent ? QString() : text);
            return withoutValue(sent);
        },
        [this, name, text, done](const Result<>& sent) {
            if (!sent) {
                const QString typedSince = m_texts.value(name);
                edit(name, typedSince.isEmpty() ? text : text + u'\n' + typedSince);
            }
            done(sent);
        });
}

void Drafts::save() {
    for (const QString& name : std::exchange(m_unsaved, {})) {
        m_core.attempt([name, text = m_texts.value(name)](core::Client& client) {
            return client.conversations().saveDraft(name, text);
        });
    }
}

} // namespace sotto::gui
