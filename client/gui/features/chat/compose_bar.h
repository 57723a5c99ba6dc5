#pragma once

#include "client/gui/features/chat/completion_bar.h"
#include "client/gui/features/chat/drafts.h"
#include "client/gui/features/chat/formatting.h"
#include "client/gui/features/chat/recording_bar.h"
#include "client/gui/state/workspace.h"

class QCheckBox;

namespace sotto::gui {

/// The composer and its buttons, for the chat or the thread that is open.
class ComposeBar : public QWidget {
    Q_OBJECT

public:
    enum class Use : std::uint8_t { Chat, Thread };

    ComposeBar(Workspace& workspace, Use use);

    /// For another chat, this also swaps the drafts.
    void setChat(const core::Chat& chat);
    void startReply(const core::Entry& entry);
    /// The draft comes back when the edit ends.
    void startEdit(const core::Entry& entry);

Q_SIGNALS:
    void sent();
    void lastEditRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Mode : std::uint8_t { Writing, Replying, Editing };

    void buildLayout(Use use);
    void setMode(Mode mode, const core::Entry& subject = {});
    void followSubject(const QList<core::Entry>& entries);
    void load(const QString& text);
    void noteEdit();
    void submit();
    void send(const QString& text);
    void pickEmoji(QWidget* anchor);
    void showMore(QWidget* anchor);
    void record();
    void offerMentions(const core::Chat& chat);

    Workspace& m_workspace;
    Drafts m_drafts;
    core::Chat m_chat;
    Mode m_mode = Mode::Writing;
    /// The Entry::row that is being answered or edited.
    qint64 m_subject = 0;
    /// What was plain stays so in an edit, unless that would make no difference.
    core::Markup m_editMarkup = core::Markup::Markdown;
    bool m_loading = false;

    Composer* m_composer;
    CompletionBar* m_completions;
    Formatting* m_formatting;
    RecordingBar* m_recording;
    QWidget* m_input;
    QToolButton* m_record;
    QWidget* m_context;
    QLabel* m_contextTitle;
    QLabel* m_contextText;
    QToolButton* m_send;
    QLabel* m_error;
    QCheckBox* m_alsoInChat;
};

} // namespace sotto::gui
