#pragma once

#include "client/gui/state/core_thread.h"

#include <QTimer>

namespace sotto::gui {

/// The unsent text of each chat. It reaches the profile shortly after it is typed, and on destruction.
class Drafts : public QObject {
public:
    explicit Drafts(CoreThread& core);
    ~Drafts() override;

    /// What was last typed to this person, which may be newer than the draft in `chat`.
    QString of(const core::Chat& chat) const { return m_texts.value(chat.contact.name, chat.draft); }
    void edit(const QString& name, const QString& text);
    /// Sends `text` in place of the draft. If that fails, it is back in the draft when `done` is called.
    void send(const QString& name, const QString& text, qint64 replyTo, bool alsoInChat,
              const core::Callback<>& done);

private:
    void save();

    CoreThread& m_core;
    QHash<QString, QString> m_texts;
    QSet<QString> m_unsaved;
    QTimer m_saveSoon;
};

} // namespace sotto::gui
