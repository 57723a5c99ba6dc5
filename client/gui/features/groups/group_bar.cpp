#include "client/gui/features/groups/group_bar.h"

#include "client/core/api/groups.h"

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
        core.attempt([id = m_id](core::Client& client) { return withoutValue(client.groups().accept(id)); });
    });
    connect(m_decline, &QPushButton::clicked, this, [this, &core] {
        core.attempt([id = m_id](core::Client& client) { return withoutValue(client.groups().leave(id)); });
    });
}

void GroupBar::setGroup(const core::Group& group) {
    const bool invited = group.membership == core::Membership::Invited;
    m_id = group.id;
    m_explanation->setText(
        invited ? tr("Someone who is not your contact added you to this group. Its info shows who is in it.")
                : tr("You are not in this group any more."));
    m_join->setVisible(invited);
    m_decline->setVisible(invited);
}

} // namespace sotto::gui
