#include "client/gui/features/groups/pick_people_sheet.h"

#include "client/core/api/contacts.h"
#include "client/core/api/directory.h"
#include "client/core/api/groups.h"
#include "client/core/api/rooms.h"
#include "client/gui/widgets/prompts.h"
#include "client/text/folding.h"

namespace sotto::gui {
namespace {

/// Fetches the keys of those of `names` whom the profile does not know, one after another.
void lookUpStrangers(core::Client& client, QStringList names, const core::Callback<>& done) {
    while (!names.isEmpty() && client.contacts().find(names.back()))
        names.removeLast();
    if (names.isEmpty()) {
        done({});
        return;
    }
    client.directory().lookUp(names.back(), [&client, names, done](const Result<core::Contact>& found) {
        if (found)
            lookUpStrangers(client, names.first(names.size() - 1), done);
        else
            done(found.error());
    });
}

} // namespace

PickPeopleSheet::PickPeopleSheet(Workspace& workspace, const std::optional<core::Group>& group,
                                 QWidget* opener, bool makesRoom)
    : Sheet(group       ? tr("Add people")
            : makesRoom ? tr("New room")
                        : tr("New group"),
            u"pickPeopleSheet"_s, opener),
      m_workspace(workspace), m_groupId(group ? group->id : QString()), m_known{workspace.ownName},
      m_title(makeField(tr("Title"), u"groupTitle"_s, tr("Title"))),
      m_search(makeField(tr("Search people"), u"pickSearch"_s, tr("Search people"))),
      m_people(makeList(tr("People"), u"pickList"_s, 200)), m_error(makeErrorLabel(u"pickError"_s)),
      m_submit(makeButton(group ? tr("Add") : tr("Create"), u"submitPeople"_s, "primary")) {
    for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_search, m_people, m_error})
        body().addWidget(part);
    body().addLayout(makeRow({nullptr, m_submit}));
    m_title->setHidden(group.has_value());
    if (makesRoom)
        addRoomChoices();
    (group ? m_search : m_title)->setFocus();
    m_people->setSelectionMode(QAbstractItemView::MultiSelection);
    m_people->setSortingEnabled(true);

    connect(m_search, &QLineEdit::textChanged, this, &PickPeopleSheet::filter);
    connect(m_search, &QLineEdit::returnPressed, this, &PickPeopleSheet::tickFirstMatch);
    connect(m_title, &QLineEdit::returnPressed, m_search, qOverload<>(&QWidget::setFocus));
    connect(m_submit, &QPushButton::clicked, this, &PickPeopleSheet::submit);
    connect(m_people, &QListWidget::itemSelectionChanged, this, [this] {
        for (int row = 0; row < m_people->count(); ++row)
            m_people->item(row)->setCheckState(m_people->item(row)->isSelected() ? Qt::Checked
                                                                                 : Qt::Unchecked);
    });

    for (const core::Member& member : group.value_or(core::Group()).members)
        m_known << member.name;
    for (const core::Chat& chat : workspace.chats.chats()) {
        if (!chat.group && !chat.contact.isUser && canWriteTo(chat))
            offer(chat.contact.name);
    }
    using Users = QList<core::User>;
    workspace.core.ask<Users>(
        this,
        [](core::Client& client, const core::Callback<Users>& done) { client.directory().users({}, done); },
        [this](const Result<Users>& users) {
            for (const core::User& user : users ? *users : Users())
                offer(user.name);
            filter();
        });
}

void PickPeopleSheet::addRoomChoices() {
    const bool isColleague = m_workspace.team.isAdopted && protocol::isColleague(m_workspace.team.role);
    m_open =
        makeSwitch(tr("Open: every colleague can find it, read it and join"), u"openRoom"_s, isColleague);
    const int below = body().indexOf(m_title) + 1;
    body().insertWidget(below, m_open);
    body().insertWidget(below + 1, makeLabel(tr("A room keeps its history for newcomers, so a stolen key "
                                                "opens all of it. For a source, use a group."),
                                             "caption", u"roomTradeOff"_s));
    m_open->setHidden(!isColleague);
    m_people->setFixedHeight(130);
    setTabOrder(m_title, m_open);
}

void PickPeopleSheet::offer(const QString& name) {
    if (m_known.contains(name))
        return;
    m_known << name;
    const core::Contact contact = m_workspace.chats.chatWith(name).contact;
    auto* item = new QListWidgetItem(labelOf(name, showsCard(contact) ? contact.displayName : QString()));
    item->setData(Qt::UserRole, name);
    item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
    item->setCheckState(Qt::Unchecked);
    m_people->addItem(item);
}

void PickPeopleSheet::filter() {
    text::Folding folding;
    const QString wanted = folding.needle(m_search->text());
    for (int row = 0; row < m_people->count(); ++row)
        m_people->setRowHidden(row, !folding.fold(m_people->item(row)->text()).contains(wanted));
}

void PickPeopleSheet::tickFirstMatch() {
    // The user name alone decides: anyone can take a colleague's name as their display name.
    const QString typed = m_search->text().trimmed();
    const QModelIndexList found =
        m_people->model()->match(m_people->model()->index(0, 0), Qt::UserRole, typed);
    if (typed.isEmpty() || found.isEmpty())
        return;
    QListWidgetItem* item = m_people->item(found.front().row());
    item->setSelected(true);
    m_search->clear();
    m_people->scrollToItem(item);
}

void PickPeopleSheet::submit() {
    QStringList names;
    for (int row = 0; row < m_people->count(); ++row) {
        if (m_people->item(row)->isSelected())
            names << m_people->item(row)->data(Qt::UserRole).toString();
    }
    if (names.isEmpty() && m_open == nullptr) {
        showMessage(m_error, tr("Nobody is chosen. Tick at least one person."));
        return;
    }
    setFocus();
    m_submit->setEnabled(false);
    m_workspace.core.ask<core::Group>(
        this,
        [id = m_groupId, title = m_title->text(), names,
         isOpen = m_open != nullptr ? std::optional(m_open->isChecked()) : std::nullopt](
            core::Client& client, const core::Callback<core::Group>& done) {
            lookUpStrangers(client, names, [&client, id, title, names, isOpen, done](const Result<>& found) {
                if (!found)
                    done(found.error());
                else if (isOpen)
                    done(client.rooms().create({title, names, *isOpen}));
                else
                    done(id.isEmpty() ? client.groups().create(title, names)
                                      : client.groups().add(id, names));
            });
        },
        [this](const Result<core::Group>& group) {
            m_submit->setEnabled(true);
            if (!showOutcome(m_error, group))
                return;
            if (m_workspace.chats.rowOf(group->id) < 0)
                m_workspace.chats.update({.contact = {.name = group->id}, .group = *group});
            accept();
            Q_EMIT groupReady(group->id);
        });
}

} // namespace sotto::gui
