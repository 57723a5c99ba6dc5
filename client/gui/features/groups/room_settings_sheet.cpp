#include "client/gui/features/groups/room_settings_sheet.h"

#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

RoomSettingsSheet::RoomSettingsSheet(Workspace& workspace, const core::Group& room, QWidget* opener)
    : Sheet(tr("Room settings"), u"roomSettingsSheet"_s, opener), m_core(workspace.core), m_id(room.id),
      m_error(makeErrorLabel(u"roomError"_s)) {
    using Setting = core::Rooms::Setting;
    const core::RoomInfo& info = room.room.value();
    auto* avatar = new Avatar(theme::ListAvatar);
    QPushButton* choose = makeButton(tr("Choose a picture…"), u"chooseRoomPicture"_s);
    QPushButton* remove = makeButton(tr("Remove"), u"removeRoomPicture"_s);
    QLineEdit* topic = makeField(tr("Topic"), u"topic"_s, tr("Topic"));
    QPushButton* save = makeButton(tr("Set"), u"setTopic"_s);
    topic->setText(info.topic);
    body().addLayout(makeRow({avatar, choose, remove, nullptr}));
    body().addLayout(makeRow({topic, save}));
    addSwitch(Setting::OnlyAdminsPost, tr("Announcements: only admins write"), u"announcements"_s,
              info.onlyAdminsPost);
    addSwitch(Setting::OnlyAdminsCallAll, tr("Only admins can mention @all"), u"allForAdmins"_s,
              info.onlyAdminsCallAll);
    addSwitch(Setting::Default, tr("Every new colleague starts here"), u"defaultRoom"_s, info.isDefault)
        ->setHidden(!info.isOpen || workspace.team.role < protocol::TeamRole::Admin);
    addSwitch(Setting::Archived, tr("Archived: nobody writes"), u"archivedRoom"_s, info.isArchived);
    body().addWidget(m_error);
    topic->setFocus();

    const auto showFace = [&workspace, avatar, id = m_id] { avatar->setFace(workspace.face(id)); };
    showFace();
    connect(&workspace, &Workspace::peopleChanged, this, showFace);
    connect(&m_core, &CoreThread::chatChanged, this, showFace);
    connect(choose, &QPushButton::clicked, this, [this] {
        choosePath(this, PathKind::ExistingFile, tr("Choose a picture"),
                   [this](const QString& path) { setPicture(path); });
    });
    connect(remove, &QPushButton::clicked, this, [this] { setPicture({}); });
    connect(topic, &QLineEdit::returnPressed, save, &QPushButton::click);
    connect(save, &QPushButton::clicked, this, [this, topic] {
        change([text = topic->text()](core::Rooms& rooms, const QString& id) {
            return rooms.setTopic(id, text);
        });
    });
}

QCheckBox* RoomSettingsSheet::addSwitch(core::Rooms::Setting setting, const QString& text,
                                        const QString& name, bool on) {
    QCheckBox* box = makeSwitch(text, name, on);
    body().addWidget(box);
    connect(box, &QCheckBox::clicked, this, [this, setting](bool wanted) {
        change([setting, wanted](core::Rooms& rooms, const QString& id) {
            return rooms.set(id, setting, wanted);
        });
    });
    return box;
}

void RoomSettingsSheet::setPicture(const QString& path) {
    change([path](core::Rooms& rooms, const QString& id) {
        const auto bytes = avatarFrom(path);
        return bytes ? rooms.setPicture(id, *bytes) : bytes.error();
    });
}

void RoomSettingsSheet::change(const std::function<Result<>(core::Rooms&, const QString&)>& work) {
    m_core.call<>(
        this, [work, id = m_id](core::Client& client) { return work(client.rooms(), id); },
        [this](const Result<>& changed) { showOutcome(m_error, changed); });
}

} // namespace sotto::gui
