#include "client/gui/features/groups/group_bar.h"

#include "client/core/api/groups.h"
#include "client/core/api/rooms.h"

namespace sotto::gui {

GroupBar::GroupBar(CoreThread& core)
    : m_explanation(makeLabel({}, "muted", u"groupState"_s)),
      m_join(makeButton(tr("Join"), u"joinGroup"_s, "primary")),
      m_decline(makeButton(tr("Decline"), u"declineGroup"_s)) {
    m_explanation->setAlignment(Qt::AlignCenter);
    QBoxLayout* column = makeColumn({m_explanation}, 10);
    column->addLayout(makeRow({nullptr, m_join, m_decline, nullptr}));
    column->setContentsMargins(theme::TimelineMargin, 14, theme::TimelineMargin, 14);
    setLayout(column);
    setLook(this, "bottomBar");
    connect(m_join, &QPushButton::clicked, this, [this, &core] {
        core.attempt([id = m_id, isInvited = m_isInvited](core::Client& client) {
            return isInvited ? withoutValue(client.groups().accept(id)) : client.rooms().join(id);
        });
    });
    connect(m_decline, &QPushButton::clicked, this, [this, &core] {
        core.attempt([id = m_id](core::Client& client) { return withoutValue(client.groups().leave(id)); });
    });
}

void GroupBar::setGroup(const core::Group& group) {
    const bool invited = group.membership == core::Membership::Invited;
    m_id = group.id;
    m_isInvited = invited;
    m_explanation->setText(
        invited ? tr("You were added to this group by someone who is not your contact, or from a device that "
                     "has been replaced since. Its info shows who is in it.")
                : tr("You are not in this group any more."));
    const bool mayJoin = group.room && group.room->isOpen && !group.room->isArchived &&
                         group.membership >= core::Membership::Out;
    if (group.room)
        m_explanation->setText(
            invited
                ? tr("Someone who is not your contact added you to this room. Its info shows who is in it.")
            : group.room->isArchived                       ? tr("This room is archived.")
            : group.membership == core::Membership::Member ? tr("Only admins write in this room.")
            : mayJoin ? tr("Join this room to write in it, and to get what is new.")
                      : tr("You are not in this room any more."));
    m_join->setVisible(invited || mayJoin);
    m_decline->setVisible(invited);
}

} // namespace sotto::gui
