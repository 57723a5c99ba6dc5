#include "client/gui/features/sidebar/account_bar.h"

#include "client/gui/widgets/avatar.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

AccountBar::AccountBar(Workspace& workspace) {
    auto* avatar = new Avatar(theme::BarAvatar);
    QLabel* name = makeLineLabel("strong", u"ownName"_s);
    QLabel* state = makeLineLabel("caption", u"connectionState"_s);
    QToolButton* notes =
        makeIconButton(themedIcon(u"notes"_s), tr("Notes to self (Ctrl+Shift+N)"), u"notes"_s);
    QToolButton* lock = makeIconButton(themedIcon(u"lock"_s), tr("Lock (Ctrl+L)"), u"lock"_s);
    QToolButton* settings = makeIconButton(themedIcon(u"settings"_s), tr("Settings (Ctrl+,)"), u"settings"_s);
    name->setText(workspace.ownName);

    setLook(this, "bottomBar");
    QBoxLayout* row = makeRow({avatar, notes, lock, settings}, 0);
    row->insertSpacing(1, 10);
    row->insertLayout(2, makeColumn({name, state}, 0), 1);
    row->setContentsMargins(16, 10, 8, 9);
    setLayout(row);

    const auto showStatus = [&workspace, avatar, state] {
        avatar->setFace(workspace.face(workspace.ownName));
        state->setText(stateText(workspace.core.status().state));
    };
    showStatus();
    connect(&workspace, &Workspace::peopleChanged, this, showStatus);
    connect(notes, &QToolButton::clicked, this, &AccountBar::notesRequested);
    connect(lock, &QToolButton::clicked, this, &AccountBar::lockRequested);
    connect(settings, &QToolButton::clicked, this, &AccountBar::settingsRequested);
}

QString AccountBar::stateText(core::ConnectionStatus::State state) {
    switch (state) {
    case core::ConnectionStatus::State::Online: return tr("Online");
    case core::ConnectionStatus::State::Connecting: return tr("Connecting…");
    case core::ConnectionStatus::State::Offline: break;
    }
    return tr("Offline");
}

} // namespace sotto::gui
