#include "client/gui/features/chat/forward_sheet.h"

#include "client/core/api/conversations.h"
#include "client/core/api/files.h"
#include "client/gui/features/groups/member_delegate.h"
#include "client/gui/widgets/prompts.h"
#include "client/text/folding.h"

namespace sotto::gui {
namespace {

/// The notes first, then the chats, and then the colleagues with whom there is none yet.
QStringList placesToWrite(const Workspace& workspace) {
    QStringList names{workspace.ownName};
    for (const core::Chat& chat : workspace.chats.chats())
        names.append(chat.contact.name);
    for (const core::TeamMember& colleague : workspace.team.members)
        names.append(colleague.contact.name);
    names.removeDuplicates();
    names.removeIf([&](const QString& name) { return !canWriteTo(workspace.chats.chatWith(name)); });
    return names;
}

} // namespace

ForwardSheet::ForwardSheet(Workspace& workspace, const QList<core::Entry>& entries, QWidget* opener)
    : Sheet(tr("Forward to…"), u"forwardSheet"_s, opener) {
    QLineEdit* search = makeField(tr("Search chats"), u"forwardSearch"_s, tr("Search chats"));
    QListWidget* list =
        makeList(tr("Chats"), u"forwardTo"_s, std::clamp(opener->window()->height() - 300, 140, 320));
    QPushButton* send = makeButton(tr("Forward"), u"forward"_s, "primary");
    list->setItemDelegate(new MemberDelegate(workspace, list));
    for (const QString& name : placesToWrite(workspace)) {
        auto* item = new QListWidgetItem(workspace.chats.titleOf(name), list);
        item->setData(MemberDelegate::NameRole, name);
        item->setData(MemberDelegate::LabelRole, item->text());
    }
    body().addLayout(
        makeColumn({search, list, makeLabel(tr("It goes without its author's name."), "caption")}));
    body().addLayout(makeRow({nullptr, send}));
    send->setEnabled(false);
    search->setFocus();

    connect(search, &QLineEdit::textChanged, this,
            [list, folding = text::Folding()](const QString& query) mutable {
                const QString wanted = folding.needle(query);
                list->setCurrentRow(-1);
                for (int row = list->count() - 1; row >= 0; --row) {
                    QListWidgetItem* item = list->item(row);
                    const QString name = item->data(MemberDelegate::NameRole).toString();
                    item->setHidden(!folding.fold(item->text()).contains(wanted) &&
                                    (core::isGroupId(name) || !name.contains(wanted)));
                    if (!item->isHidden() && !wanted.isEmpty())
                        list->setCurrentRow(row);
                }
            });
    connect(list, &QListWidget::currentRowChanged, send, [send](int row) { send->setEnabled(row >= 0); });
    connect(search, &QLineEdit::returnPressed, send, &QPushButton::click);
    connect(send, &QPushButton::clicked, this, [this, &core = workspace.core, entries, list, opener] {
        for (const core::Entry& entry : entries)
            forward(core, entry, list->currentItem()->data(MemberDelegate::NameRole).toString(),
                    core::Metadata::Remove, opener);
        accept();
    });
}

void ForwardSheet::forward(CoreThread& core, const core::Entry& entry, const QString& to,
                           core::Metadata metadata, QWidget* opener) {
    if (!entry.file) {
        core.attempt([row = entry.row, to](core::Client& client) {
            return withoutValue(client.conversations().forward(row, to));
        });
        return;
    }
    core.ask<core::TransferId>(
        &core,
        [id = entry.id, to, metadata](core::Client& client, const core::Callback<core::TransferId>& done) {
            client.files().forward(id, to, metadata, done);
        },
        [&core, entry, to, opener = QPointer(opener)](const Result<core::TransferId>& begun) {
            if (begun.is(ErrorCode::Uncleanable) && opener)
                confirmOriginal(opener, begun.error(), [&core, entry, to, opener] {
                    forward(core, entry, to, core::Metadata::Keep, opener);
                });
            else if (!begun)
                Q_EMIT core.problem(begun.error());
        });
}

} // namespace sotto::gui
