#include "client/gui/features/call/sound_sheet.h"

#include "client/gui/features/call/call_bar.h"

#include <QCheckBox>
#include <QComboBox>
#include <QProgressBar>
#include <QTimer>

namespace sotto::gui {
namespace {

/// The meter spans the top 60 dB, and falls by 40 dB a second.
constexpr int MeterFloor = 40;
constexpr int MeterFall = 2;
constexpr auto MeterInterval = 50ms;
constexpr auto DeviceListInterval = 1s;

} // namespace

SoundSheet::SoundSheet(Calls& calls, QWidget* opener)
    : Sheet(tr("Sound"), u"soundSheet"_s, opener), m_calls(calls) {
    addDeviceChoice(hardware::SoundWay::Input, tr("Microphone"), u"microphoneChoice"_s);
    addLevelMeter();
    addDeviceChoice(hardware::SoundWay::Output, tr("Loudspeaker"), u"speakerChoice"_s);

    auto* pushToTalk = new QCheckBox(tr("Push to talk: be heard only while holding %1")
                                         .arg(QKeySequence(TalkKey).toString(QKeySequence::NativeText)));
    pushToTalk->setObjectName(u"pushToTalk"_s);
    pushToTalk->setChecked(calls.usesPushToTalk());
    body().addSpacing(6);
    body().addWidget(pushToTalk);
    connect(pushToTalk, &QCheckBox::toggled, &calls, &Calls::setPushToTalk);
}

void SoundSheet::addDeviceChoice(hardware::SoundWay way, const QString& label, const QString& name) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(label);
    box->setMinimumHeight(theme::ControlHeight);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    body().addWidget(makeLabel(label, "caption"));
    body().addWidget(box);
    listDevices(*box, way);
    connect(box, &QComboBox::currentIndexChanged, this,
            [this, box, way] { m_calls.chooseDevice(way, box->currentData().toByteArray()); });
    auto* refresh = new QTimer(box);
    connect(refresh, &QTimer::timeout, this, [this, box, way] { listDevices(*box, way); });
    refresh->start(DeviceListInterval);
}

void SoundSheet::listDevices(QComboBox& box, hardware::SoundWay way) {
    const QByteArray chosen = m_calls.sound().chosen(way);
    QByteArrayList ids{{}};
    QStringList names{tr("System default")};
    QList<hardware::SoundDevice> devices = m_system.devices(way);
    std::ranges::stable_sort(devices, {}, &hardware::SoundDevice::name);
    for (const hardware::SoundDevice& device : devices) {
        ids.append(device.id);
        names.append(device.name);
    }
    if (!ids.contains(chosen)) {
        ids.append(chosen);
        names.append(tr("Unplugged; using the default"));
    }

    // In place, so that an open list keeps its position.
    const QSignalBlocker quiet(box);
    while (box.count() > ids.size())
        box.removeItem(box.count() - 1);
    for (int index = 0; index < ids.size(); ++index) {
        if (index == box.count())
            box.addItem({});
        box.setItemText(index, names[index]);
        box.setItemData(index, ids[index]);
    }
    box.setCurrentIndex(static_cast<int>(ids.indexOf(chosen)));
}

void SoundSheet::addLevelMeter() {
    auto* meter = new QProgressBar;
    meter->setObjectName(u"microphoneLevel"_s);
    meter->setAccessibleName(tr("Microphone level"));
    meter->setTextVisible(false);
    meter->setRange(0, 100 - MeterFloor);
    meter->setValue(0);
    body().addWidget(meter);
    if (!m_calls.status())
        body().addWidget(
            makeLabel(tr("The microphone is open, and shows its level, only in a call."), "caption"));
    auto* refresh = new QTimer(meter);
    connect(refresh, &QTimer::timeout, this, [this, meter] {
        const int level = m_calls.status() ? m_calls.sound().loudness - MeterFloor : 0;
        meter->setValue(std::max({level, meter->value() - MeterFall, 0}));
    });
    refresh->start(MeterInterval);
}

} // namespace sotto::gui
