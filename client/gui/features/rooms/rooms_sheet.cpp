#include "client/gui/features/rooms/rooms_sheet.h"

#include "client/core/api/rooms.h"
#include "client/gui/features/groups/pick_people_sheet.h"
#include "client/gui/features/rooms/import_sheet.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/two_line_delegate.h"
#include "client/text/folding.h"

namespace sotto::gui {

RoomsSheet::RoomsSheet(Workspace& workspace, QWidget* opener)
    : Sheet(tr("Rooms"), u"roomsSheet"_s, opener), m_workspace(workspace),
      m_search(makeField(tr("Search open rooms"), u"roomSearch"_s, tr("Search open rooms"))),
      m_list(makeList(tr("Open rooms"), u"openRooms"_s, 220)),
      m_state(makeLabel({}, "muted", u"roomsState"_s)),
      m_preview(makeButton(tr("Look in"), u"previewRoom"_s)),
      m_join(makeButton(tr("Join"), u"joinRoom"_s, "primary")) {
    QPushButton* create = makeButton(tr("New room…"), u"newRoom"_s);
    QPushButton* importer = makeButton(tr("Import from Slack…"), u"importSlack"_s);
    m_list->setItemDelegate(new TwoLineDelegate(m_list));
    for (QWidget* part : std::initializer_list<QWidget*>{m_search, m_list, m_state})
        body().addWidget(part);
    body().addLayout(makeRow({nullptr, m_preview, m_join}));
    body().addLayout(makeRow({create, importer, nullptr}));
    create->setHidden(workspace.team.role == protocol::TeamRole::Guest && workspace.team.title.isEmpty());
    importer->setHidden(workspace.team.role < protocol::TeamRole::Admin);
    m_search->setFocus();

    connect(m_search, &QLineEdit::textChanged, this, &RoomsSheet::showRooms);
    connect(m_search, &QLineEdit::returnPressed, m_preview, &QPushButton::click);
    connect(m_list, &QListWidget::itemActivated, m_preview, &QPushButton::click);
    connect(m_preview, &QPushButton::clicked, this, [this] { enter(false); });
    connect(m_join, &QPushButton::clicked, this, [this] { enter(true); });
    connect(create, &QPushButton::clicked, this, &RoomsSheet::createRoom);
    connect(importer, &QPushButton::clicked, this, [this] {
        choosePath(this, PathKind::ExistingFile, tr("Choose Slack's export"),
                   [this](const QString& path) { (new ImportSheet(m_workspace.core, path, this))->open(); });
    });
    connect(&workspace.core, &CoreThread::statusChanged, this, &RoomsSheet::browse);
    showRooms();
    browse();
}

void RoomsSheet::browse() {
    using Found = QList<core::Group>;
    showMessage(m_state, tr("Looking for rooms…"));
    m_workspace.core.ask<Found>(
        this, [](core::Client& client, const core::Callback<Found>& done) { client.rooms().browse(done); },
        [this](const Result<Found>& rooms) {
            m_rooms = rooms ? *rooms : Found();
            showRooms();
            if (!rooms)
                showMessage(m_state, tr("The open rooms appear here once you are online."));
        });
}

void RoomsSheet::showRooms() {
    text::Folding folding;
    const QString wanted = folding.needle(m_search->text());
    m_list->clear();
    for (const core::Group& room : std::as_const(m_rooms)) {
        const core::RoomInfo& info = room.room.value();
        if (!folding.fold(QString(room.title + u' ' + info.topic)).contains(wanted))
            continue;
        QStringList facts{info.memberCount == 1 ? tr("1 member")
                                                : tr("%n members", nullptr, info.memberCount),
                          info.isArchived ? tr("archived") : QString(), isolated(info.topic)};
        facts.removeAll(QString());
        auto* item = new QListWidgetItem(isolated(room.title), m_list);
        item->setData(TwoLineDelegate::DetailRole, facts.join(u" · "_s));
        item->setData(Qt::UserRole, room.id);
    }
    m_list->setCurrentRow(0);
    for (QPushButton* button : {m_preview, m_join})
        button->setEnabled(m_list->count() > 0);
    showMessage(m_state, m_list->count() > 0 ? QString()
                         : m_rooms.isEmpty() ? tr("There is no open room that you are not in.")
                                             : tr("No open room matches."));
}

void RoomsSheet::enter(bool joins) {
    const QString id =
        m_list->currentItem() != nullptr ? m_list->currentItem()->data(Qt::UserRole).toString() : QString();
    m_workspace.core.call<core::Chat>(
        this,
        [id, joins](core::Client& client) {
            Result<> entered = client.rooms().visit(id);
            if (entered && joins)
                entered = client.rooms().join(id);
            return entered ? readChat(client, id) : entered.error();
        },
        [this](const Result<core::Chat>& chat) {
            if (!showOutcome(m_state, chat))
                return;
            m_workspace.chats.update(*chat);
            accept();
            Q_EMIT chosen(chat->contact.name);
        });
}

void RoomsSheet::createRoom() {
    auto* sheet = new PickPeopleSheet(m_workspace, std::nullopt, this, true);
    connect(sheet, &PickPeopleSheet::groupReady, this, [this](const QString& id) {
        accept();
        Q_EMIT chosen(id);
    });
    sheet->open();
}

} // namespace sotto::gui
