#include "client/gui/features/chat/message_actions.h"

#include "client/core/api/editing.h"
#include "client/gui/features/chat/forward_sheet.h"
#include "client/gui/features/chat/readers_sheet.h"
#include "client/gui/features/emoji/emoji_sheet.h"
#include "client/gui/features/files/attachments.h"
#include "client/gui/features/files/picture_sheet.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"
#include "client/text/graphemes.h"

namespace sotto::gui {
namespace {

bool hasReaders(const core::Entry& entry) {
    return entry.reach.delivered > 0;
}

} // namespace

MessageActions::MessageActions(Workspace& workspace, TimelineView& timeline, ComposeBar& composeBar)
    : QObject(&timeline), m_workspace(workspace), m_timeline(timeline), m_composeBar(composeBar) {
    connect(&timeline, &TimelineView::menuOpening, this, &MessageActions::fillMenu);
    connect(&timeline, &TimelineView::partActivated, this, &MessageActions::activate);
    connect(&timeline, &TimelineView::reactionChosen, this, &MessageActions::toggleReaction);
    connect(&timeline, &TimelineView::reactionRequested, this, &MessageActions::pickReaction);
    connect(&timeline, &TimelineView::optionChosen, this, &MessageActions::toggleVote);
    connect(&timeline, &TimelineView::seekRequested, &workspace.player, &Player::seek);
    connect(&timeline, &TimelineView::replyRequested, this, [this](const core::Entry& entry) {
        if (isMessage(entry) && !m_composeBar.isHidden())
            m_composeBar.startReply(entry);
    });
}

void MessageActions::fillMenu(QMenu* menu, const core::Entry& entry) {
    if (entry.file)
        menu->addAction(tr("Save…"), this,
                        [this, entry] { Attachments::save(m_workspace.core, entry, &m_timeline); });
    if (isMessage(entry) && hasReaders(entry))
        menu->addAction(tr("Who has it…"), this, [this, entry] { activate(entry, Bubble::Part::Status); });
    const core::Chat chat = m_workspace.chats.chatWith(entry.conversation);
    if (!isMessage(entry))
        return;
    if (canReactIn(chat))
        addAnswers(menu, entry, chat);
    menu->addAction(tr("Forward…"), this, [this, entry] { forward({entry}); });
    menu->addAction(tr("Select"), this, [this, entry] { m_timeline.togglePicked(entry); });
    menu->addAction(tr("Delete for me…"), this, [this, entry] { forget({entry}); });
    const bool moderates = chat.group && chat.group->room && chat.group->userIsAdmin;
    if ((entry.outgoing || moderates) && has(entry.kind, core::Deletable) && canReactIn(chat) &&
        !chat.contact.isUser)
        menu->addAction(tr("Delete for everyone…"), this, [this, entry] { remove(entry); });
}

void MessageActions::addAnswers(QMenu* menu, const core::Entry& entry, const core::Chat& chat) {
    QMenu* votes = entry.options.isEmpty() ? nullptr : menu->addMenu(tr("Vote"));
    for (int option = 0; option < entry.options.size(); ++option) {
        QAction* vote =
            votes->addAction(entry.options[option].text.simplified().left(60).replace(u'&', "&&"_L1), this,
                             [this, entry, option] { toggleVote(entry, option); });
        vote->setCheckable(true);
        vote->setChecked(entry.options[option].voters.contains(m_workspace.ownName));
    }
    if (!m_composeBar.isHidden())
        menu->addAction(tr("Reply"), this, [this, entry] { m_composeBar.startReply(entry); });
    if (chat.group && !m_composeBar.isHidden() && m_timeline.linksToThreads())
        menu->addAction(tr("Reply in a thread"), this, [this, entry] { Q_EMIT threadRequested(entry); });
    addReactions(menu->addMenu(tr("React")), entry);
    menu->addAction(entry.pinned ? tr("Unpin") : tr("Pin"), this,
                    [this, row = entry.row, pinned = !entry.pinned] {
                        m_workspace.core.attempt([row, pinned](core::Client& client) {
                            return client.editing().setPinned(row, pinned);
                        });
                    });
    if (entry.outgoing && has(entry.kind, core::Editable) && !m_composeBar.isHidden())
        menu->addAction(tr("Edit"), this, [this, entry] { m_composeBar.startEdit(entry); });
}

void MessageActions::addReactions(QMenu* menu, const core::Entry& entry) {
    for (const QString& emoji : {u"👍"_s, u"❤️"_s, u"😂"_s, u"😮"_s, u"😢"_s, u"🙏"_s}) {
        menu->addAction(emoji, this, [this, entry, emoji] { toggleReaction(entry, emoji); })
            ->setFont(theme::emojiFont(m_timeline.font()));
    }
    menu->addAction(tr("More…"), this, [this, entry] { pickReaction(entry, &m_timeline); });
}

void MessageActions::pickReaction(const core::Entry& entry, QWidget* anchor) {
    auto* sheet = new EmojiSheet(anchor);
    connect(sheet, &EmojiSheet::picked, this,
            [this, entry](const QString& emoji) { toggleReaction(entry, emoji); });
    sheet->open();
}

void MessageActions::toggleVote(const core::Entry& entry, int option) {
    QList<int> chosen;
    for (int each = 0; each < entry.options.size(); ++each) {
        const bool wasChosen = entry.options[each].voters.contains(m_workspace.ownName);
        if (each == option ? !wasChosen : wasChosen && !entry.takesOneVote)
            chosen.append(each);
    }
    m_workspace.core.attempt(
        [row = entry.row, chosen](core::Client& client) { return client.editing().vote(row, chosen); });
}

void MessageActions::forward(const QList<core::Entry>& entries) {
    auto* sheet = new ForwardSheet(m_workspace, entries, &m_timeline);
    connect(sheet, &QDialog::accepted, &m_timeline, &TimelineView::clearPicked);
    sheet->open();
}

void MessageActions::forget(const QList<core::Entry>& entries) {
    QList<qint64> rows;
    for (const core::Entry& entry : entries)
        rows.append(entry.row);
    confirm(&m_timeline, tr("Delete for me"),
            tr("This is removed from all your devices. Everyone else keeps it."), tr("Delete"), [this, rows] {
                m_workspace.core.attempt(
                    [rows](core::Client& client) { return client.editing().forget(rows); });
            });
}

void MessageActions::activate(const core::Entry& entry, Bubble::Part part) {
    const bool plays = mediaKindOf(entry) > MediaKind::Picture && fitsInMemory(entry, true);
    if (plays && (part == Bubble::Part::File || part == Bubble::Part::Picture))
        m_workspace.player.toggle(entry);
    else if (part == Bubble::Part::File)
        Attachments::save(m_workspace.core, entry, &m_timeline);
    else if (part == Bubble::Part::Status && hasReaders(entry))
        (new ReadersSheet(m_workspace.core, entry.row, &m_timeline))->open();
    else if (part == Bubble::Part::Thread)
        Q_EMIT threadRequested(entry);
    else if (part == Bubble::Part::Picture)
        (new PictureSheet(m_workspace.core, entry, &m_timeline))->open();
    else if (part == Bubble::Part::Quote && entry.quote && entry.quote->row != 0)
        m_timeline.reveal(entry.quote->row, entry.quote->lamport);
}

void MessageActions::toggleReaction(const core::Entry& entry, const QString& emoji) {
    const bool isOurs = std::ranges::any_of(entry.reactions, [&](const core::Reaction& reaction) {
        return reaction.from == m_workspace.ownName &&
               text::emojiKey(reaction.emoji) == text::emojiKey(emoji);
    });
    m_workspace.core.attempt([row = entry.row, wanted = isOurs ? QString() : emoji](core::Client& client) {
        return client.editing().react(row, wanted);
    });
}

void MessageActions::remove(const core::Entry& entry) {
    confirm(&m_timeline, tr("Delete for everyone"),
            tr("The message is removed from everyone's devices. They may have read or copied it already."),
            tr("Delete"), [this, row = entry.row] {
                m_workspace.core.attempt(
                    [row](core::Client& client) { return client.editing().remove(row); });
            });
}

} // namespace sotto::gui
