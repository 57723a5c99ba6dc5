#include "client/gui/features/settings/profile_sheet.h"

#include "client/core/api/persona.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

ProfileSheet::ProfileSheet(Workspace& workspace, QWidget* opener)
    : Sheet(tr("Profile"), u"profileSheet"_s, opener), m_core(workspace.core),
      m_error(makeErrorLabel(u"profileError"_s)) {
    auto* avatar = new Avatar(64);
    QPushButton* choose = makeButton(tr("Choose a picture…"), u"choosePicture"_s);
    QPushButton* remove = makeButton(tr("Remove"), u"removePicture"_s);
    QLineEdit* name = makeField(tr("Display name"), u"displayName"_s, tr("Display name"));
    QPushButton* save = makeButton(tr("Save"), u"saveProfile"_s, "primary");
    body().addLayout(makeRow({avatar, nullptr, choose, remove}));
    body().addWidget(name);
    body().addWidget(makeLabel(
        tr("Your contacts see these beside your user name, %1.").arg(workspace.ownName), "caption"));
    body().addWidget(m_error);
    body().addLayout(makeRow({nullptr, save}));
    name->setFocus();

    const auto showFace = [&workspace, avatar] { avatar->setFace(workspace.face(workspace.ownName)); };
    showFace();
    connect(&workspace, &Workspace::peopleChanged, this, showFace);
    connect(choose, &QPushButton::clicked, this, [this] {
        choosePath(this, PathKind::ExistingFile, tr("Choose a picture"),
                   [this](const QString& path) { setPicture(path); });
    });
    connect(remove, &QPushButton::clicked, this, [this] { setPicture({}); });
    connect(name, &QLineEdit::returnPressed, save, &QPushButton::click);
    connect(save, &QPushButton::clicked, this, [this, name] {
        m_core.call<>(
            this,
            [text = name->text().trimmed()](core::Client& client) {
                return client.persona().setDisplayName(text);
            },
            [this](const Result<>& saved) {
                if (showOutcome(m_error, saved))
                    accept();
            });
    });
    m_core.call<QString>(
        this, [](core::Client& client) { return client.persona().displayName(); },
        [this, name](const Result<QString>& stored) {
            if (showOutcome(m_error, stored) && name->text().isEmpty())
                name->setText(*stored);
        });
}

void ProfileSheet::setPicture(const QString& path) {
    m_core.call<>(
        this,
        [path](core::Client& client) {
            const auto bytes = avatarFrom(path);
            return bytes ? client.persona().setAvatar(*bytes) : bytes.error();
        },
        [this](const Result<>& saved) { showOutcome(m_error, saved); });
}

} // namespace sotto::gui
