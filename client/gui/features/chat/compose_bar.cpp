#include "client/gui/features/chat/compose_bar.h"

#include "client/core/api/conversations.h"
#include "client/core/api/editing.h"
#include "client/core/api/typing.h"
#include "client/gui/features/chat/poll_sheet.h"
#include "client/gui/features/chat/spell_check.h"
#include "client/gui/features/emoji/emoji_sheet.h"
#include "client/gui/features/files/attachments.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QMimeData>
#include <QScopedValueRollback>

namespace sotto::gui {

ComposeBar::ComposeBar(Workspace& workspace, Use use)
    : m_workspace(workspace), m_drafts(workspace.core), m_composer(new Composer),
      m_completions(new CompletionBar(*m_composer)), m_formatting(new Formatting(*m_composer)),
      m_recording(new RecordingBar(workspace)), m_input(new QWidget),
      m_record(makeIconButton(themedIcon(u"microphone"_s), tr("Record a voice note (Ctrl+M)"), u"record"_s)),
      m_context(new QWidget), m_contextTitle(makeLineLabel("accent", u"composeMode"_s)),
      m_contextText(makeLineLabel("caption", u"composeSubject"_s)),
      m_send(
          makeIconButton(themedIcon(u"send"_s, &theme::Colors::onAccent), tr("Send"), u"send"_s, "primary")),
      m_error(makeErrorLabel(u"composeError"_s)), m_alsoInChat(makeSwitch({}, u"alsoInChat"_s, false)) {
    buildLayout(use);
    connect(m_composer, &Composer::textChanged, this, &ComposeBar::noteEdit);
    connect(m_composer, &Composer::submitted, this, &ComposeBar::submit);
    connect(m_composer, &Composer::lastEditRequested, this, &ComposeBar::lastEditRequested);
    connect(m_composer, &Composer::overflowed, this, [this](const QString& pasted) {
        Attachments::offerText(m_workspace, m_chat.contact.name, pasted, this);
    });
    m_composer->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_composer, &QWidget::customContextMenuRequested, this,
            [this, spelling = new SpellCheck(*m_composer, workspace.speller)](QPoint point) {
                QMenu* menu = m_composer->createStandardContextMenu();
                menu->setAttribute(Qt::WA_DeleteOnClose);
                spelling->addSuggestions(*menu, m_composer->cursorForPosition(point));
                m_formatting->addTo(*menu->addMenu(tr("Format")));
                menu->popup(m_composer->viewport()->mapToGlobal(point));
            });
    connect(m_record, &QToolButton::clicked, this, &ComposeBar::record);
    connect(m_recording, &RecordingBar::stopped, this, [this] {
        m_input->show();
        m_composer->setFocus();
    });
    connect(m_composer, &Composer::filesOffered, this, [this](const QMimeData* data) {
        Attachments::offer(m_workspace, m_chat.contact.name, *data, this);
    });
    connect(m_send, &QToolButton::clicked, this, [this] {
        QGuiApplication::inputMethod()->commit();
        submit();
    });
    connect(&workspace.core, &CoreThread::entriesUpdated, this, &ComposeBar::followSubject);
    connect(&workspace.core, &CoreThread::entriesRemoved, this, &ComposeBar::followSubject);
}

void ComposeBar::buildLayout(Use use) {
    QToolButton* attach = makeIconButton(themedIcon(u"attach"_s), tr("Send files (Ctrl+O)"), u"attach"_s);
    QToolButton* emoji = makeIconButton(themedIcon(u"emoji"_s), tr("Emoji (Ctrl+E)"), u"emoji"_s);
    QToolButton* more = makeIconButton(themedIcon(u"format"_s), tr("Formatting and polls"), u"composeMore"_s);
    QToolButton* cancel = makeIconButton(themedIcon(u"close"_s), tr("Cancel"), u"cancelCompose"_s);
    if (use == Use::Chat) {
        attach->setShortcut(Qt::CTRL | Qt::Key_O);
        emoji->setShortcut(Qt::CTRL | Qt::Key_E);
        m_record->setShortcut(Qt::CTRL | Qt::Key_M);
    } else {
        m_composer->setObjectName(u"threadComposer"_s);
        m_composer->setPlaceholderText(tr("Reply…"));
    }
    connect(attach, &QToolButton::clicked, this,
            [this] { Attachments::choose(m_workspace, m_chat.contact.name, this); });
    connect(emoji, &QToolButton::clicked, this, [this, emoji] { pickEmoji(emoji); });
    connect(more, &QToolButton::clicked, this, [this, more] { showMore(more); });
    connect(cancel, &QToolButton::clicked, this, [this] { setMode(Mode::Writing); });

    QBoxLayout* context = makeRow({cancel});
    context->insertLayout(0, makeColumn({m_contextTitle, m_contextText}, 0), 1);
    context->insertSpacing(0, 8);
    m_context->setLayout(context);
    m_context->hide();

    QBoxLayout* row = makeRow({attach, m_composer, more, emoji, m_record, m_send}, 2);
    for (QToolButton* button : {attach, more, emoji, m_record, m_send})
        row->setAlignment(button, Qt::AlignBottom);
    m_input->setLayout(row);
    QBoxLayout* column = makeColumn({m_error, m_context, m_completions, m_input, m_recording}, 6);
    QBoxLayout* below = makeRow({m_alsoInChat});
    below->setContentsMargins(8, 0, 0, use == Use::Thread ? 2 : 0);
    column->addLayout(below);
    m_send->hide();
    column->setContentsMargins(8, 10, theme::TimelineMargin, 9);
    setLayout(column);
    m_alsoInChat->setHidden(use == Use::Chat);
    setTabOrder(m_composer, attach);
    setLook(this, "bottomBar");
    setFocusProxy(m_composer);
}

void ComposeBar::offerMentions(const core::Chat& chat) {
    QList<CompletionBar::Person> others;
    const auto add = [&](const QString& name, const QString& displayName) {
        if (name != m_workspace.ownName &&
            std::ranges::count(others, name, &CompletionBar::Person::name) == 0)
            others.append({name, displayName});
    };
    const core::Group group = chat.group.value_or(core::Group());
    for (const core::Member& member : group.members)
        add(member.name, member.displayName);
    for (const core::TeamMember& colleague :
         memberCountOf(group) > group.members.size() ? m_workspace.team.members : QList<core::TeamMember>())
        add(colleague.contact.name, colleague.contact.displayName);
    if (chat.group && (group.userIsAdmin || !group.room || !group.room->onlyAdminsCallAll))
        add(u"all"_s, {});
    m_completions->setPeople(others);
}

void ComposeBar::setChat(const core::Chat& chat) {
    offerMentions(chat);
    const bool isRoom = chat.group && chat.group->room;
    m_alsoInChat->setText(isRoom ? tr("Also send to the room") : tr("Also send to the group"));
    if (chat.contact.name == m_chat.contact.name)
        return;
    m_recording->stop();
    // A word that is still being composed belongs to the chat that it was typed in.
    if (m_composer->hasFocus())
        QGuiApplication::inputMethod()->commit();
    setMode(Mode::Writing);
    m_chat = chat;
    load(m_drafts.of(m_chat));
}

void ComposeBar::startReply(const core::Entry& entry) {
    setMode(Mode::Replying, entry);
}

void ComposeBar::startEdit(const core::Entry& entry) {
    setMode(Mode::Editing, entry);
    m_editMarkup = entry.formatted || !core::formattedFlag(entry.text, core::Markup::Markdown)
                       ? core::Markup::Markdown
                       : core::Markup::Plain;
    load(entry.text);
}

void ComposeBar::setMode(Mode mode, const core::Entry& subject) {
    if (std::exchange(m_mode, mode) == Mode::Editing)
        load(m_drafts.of(m_chat));
    m_subject = subject.row;
    m_contextTitle->setText(mode == Mode::Editing ? tr("Edit message") : tr("Reply to %1").arg(subject.from));
    m_contextText->setText(EntryWording::preview(subject));
    if (mode != Mode::Writing || m_context->isAncestorOf(focusWidget()))
        m_composer->setFocus();
    m_context->setVisible(mode != Mode::Writing);
}

/// A message that is deleted or disappears must not live on above the composer.
void ComposeBar::followSubject(const QList<core::Entry>& entries) {
    const auto subject = std::ranges::find(entries, m_subject, &core::Entry::row);
    if (subject == entries.end())
        return;
    if (EntryWording::body(*subject).isEmpty())
        setMode(Mode::Writing);
    else
        m_contextText->setText(EntryWording::preview(*subject));
}

void ComposeBar::load(const QString& text) {
    const QScopedValueRollback loading(m_loading, true);
    m_composer->load(text);
}

void ComposeBar::noteEdit() {
    const QString text = m_composer->text();
    const QString& name = m_chat.contact.name;
    m_send->setEnabled(!QStringView(text).trimmed().isEmpty());
    m_record->setVisible(text.isEmpty() && m_mode != Mode::Editing);
    m_send->setVisible(m_record->isHidden());
    showMessage(m_error, {});
    if (m_loading || m_mode == Mode::Editing || text == m_drafts.of(m_chat))
        return;
    m_drafts.edit(name, text);
    if (!text.isEmpty() && core::rootOf(name).isEmpty())
        m_workspace.core.run([name](core::Client& client) { client.typing().notify(name); });
}

void ComposeBar::submit() {
    const QString text = m_composer->text();
    if (!m_send->isEnabled() || !showOutcome(m_error, core::checkText(text)))
        return;
    m_composer->setFocus();
    if (m_mode != Mode::Editing) {
        send(text);
        return;
    }
    m_workspace.core.call<>(
        this,
        [row = m_subject, text, markup = m_editMarkup](core::Client& client) {
            return client.editing().edit(row, text, markup);
        },
        [this, row = m_subject](const Result<>& edited) {
            if (showOutcome(m_error, edited) && m_mode == Mode::Editing && row == m_subject)
                setMode(Mode::Writing);
        });
}

void ComposeBar::send(const QString& text) {
    m_drafts.send(m_chat.contact.name, text, m_subject, m_alsoInChat->isChecked(),
                  [this, name = m_chat.contact.name](const Result<>& result) {
                      if (result)
                          return;
                      if (name == m_chat.contact.name && m_mode != Mode::Editing)
                          load(m_drafts.of(m_chat));
                      if (name == m_chat.contact.name && isVisible())
                          showOutcome(m_error, result);
                      else
                          Q_EMIT m_workspace.core.problem(result.error());
                  });
    setMode(Mode::Writing);
    load({});
    m_alsoInChat->setChecked(false);
    Q_EMIT sent();
}

void ComposeBar::record() {
    m_recording->start(m_chat.contact.name);
    m_input->hide();
}

void ComposeBar::showMore(QWidget* anchor) {
    QMenu* menu = makeMenu(this, u"composeMenu"_s);
    m_formatting->addTo(*menu);
    menu->addSeparator();
    menu->addAction(tr("New poll…"), this,
                    [this] { (new PollSheet(m_workspace.core, m_chat.contact.name, this))->open(); });
    menu->popup(anchor->mapToGlobal(QPoint(anchor->width(), 0)) -
                QPoint(menu->sizeHint().width(), menu->sizeHint().height()));
}

void ComposeBar::pickEmoji(QWidget* anchor) {
    m_composer->setFocus();
    auto* sheet = new EmojiSheet(anchor);
    connect(sheet, &EmojiSheet::picked, m_composer, &Composer::insertPlainText);
    sheet->open();
}

void ComposeBar::keyPressEvent(QKeyEvent* event) {
    event->setAccepted(event->key() == Qt::Key_Escape && m_mode != Mode::Writing);
    if (event->isAccepted())
        setMode(Mode::Writing);
}

} // namespace sotto::gui
