#include "client/gui/features/call/camera_sheet.h"

#include "client/core/api/wording.h"
#include "client/gui/features/call/video_tile.h"

#include <QComboBox>

namespace sotto::gui {
namespace {

using Camera = CallVideo::Camera;

constexpr int CameraPreviewHeight = 230;

} // namespace

CameraSheet::CameraSheet(Calls& calls, const QString& conversation, QWidget* opener)
    : Sheet(tr("Camera"), u"cameraSheet"_s, opener), m_calls(calls) {
    CallVideo& video = calls.video();
    auto* preview = new VideoTile;
    preview->setObjectName(u"cameraPreview"_s);
    preview->setFocusPolicy(Qt::NoFocus);
    preview->setFixedHeight(CameraPreviewHeight);
    QLabel* state = makeLabel({}, "caption", u"cameraState"_s);
    QLabel* problem = makeErrorLabel(u"cameraProblem"_s);
    QPushButton* go = makeButton(actionText(conversation), u"joinWithCamera"_s, "primary");
    body().addWidget(preview);
    body().addWidget(state);
    body().addWidget(problem);
    addCameraChoice();
    body().addLayout(makeRow({nullptr, go}));

    const auto refresh = [=, &video] {
        const bool isOpen = video.camera() != Camera::Off;
        preview->setSubject({{.offers = {isOpen}}, voice::VideoKind::Camera, true});
        preview->setPicture(std::nullopt);
        preview->setAccessibleName(tr("What your camera sees"));
        state->setText(video.camera() == Camera::On ? tr("Your camera is on.") : tr("Only you see this."));
        state->setVisible(isOpen);
        const std::optional<Error>& cause = video.problem();
        showMessage(problem, cause && !isOpen ? core::describe(*cause) : QString());
        go->setEnabled(isOpen);
    };
    connect(&video, &CallVideo::changed, this, refresh);
    connect(&video, &CallVideo::ownPictureChanged, this,
            [preview, &video] { preview->setPicture(video.ownPicture()); });
    connect(&calls, &Calls::ended, this, &QDialog::reject);
    connect(go, &QPushButton::clicked, this, [this, conversation] {
        m_calls.join(conversation);
        if (m_calls.video().camera() != Camera::On)
            m_calls.video().setCamera(Camera::On);
        accept();
    });
    if (video.camera() == Camera::Off)
        video.setCamera(Camera::Preview);
    refresh();
}

void CameraSheet::done(int result) {
    if (m_calls.video().camera() == Camera::Preview)
        m_calls.video().setCamera(Camera::Off);
    Sheet::done(result);
}

QString CameraSheet::actionText(const QString& conversation) const {
    if (const auto& status = m_calls.status(); status && status->conversation == conversation)
        return m_calls.video().camera() == Camera::On ? tr("Keep the camera on") : tr("Turn the camera on");
    const bool isOpen =
        std::ranges::count(m_calls.openCalls(), conversation, &voice::OpenCall::conversation) > 0;
    return isOpen ? tr("Join with the camera") : tr("Call with the camera");
}

void CameraSheet::addCameraChoice() {
    auto* box = new QComboBox;
    box->setObjectName(u"cameraChoice"_s);
    box->setAccessibleName(tr("Camera"));
    box->setMinimumHeight(theme::ControlHeight);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const platform::Camera& camera : hardware::listCameras())
        box->addItem(camera.name, camera.id);
    box->setCurrentIndex(std::max(box->findData(m_calls.video().chosenCamera()), 0));
    body().addWidget(box);
    box->setVisible(box->count() > 0);
    connect(box, &QComboBox::activated, this, [this, box] {
        m_calls.video().chooseCamera(box->currentData().toByteArray());
        if (m_calls.video().camera() == Camera::Off)
            m_calls.video().setCamera(Camera::Preview);
    });
}

} // namespace sotto::gui
