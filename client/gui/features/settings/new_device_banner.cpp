#include "client/gui/features/settings/new_device_banner.h"

#include "client/core/api/devices.h"
#include "client/gui/features/settings/devices_sheet.h"

#include <QLocale>

namespace sotto::gui {

NewDeviceBanner::NewDeviceBanner(CoreThread& core)
    : Banner(u"warning"_s, u"newDeviceBanner"_s), m_core(core) {
    QPushButton* open = makeButton(tr("Devices…"), u"openDevices"_s, "inBanner");
    QPushButton* known = makeButton(tr("That was me"), u"knownDevice"_s, "inBanner");
    addButton(open);
    addButton(known);
    connect(open, &QPushButton::clicked, this, [this] { (new DevicesSheet(m_core, this))->open(); });
    connect(known, &QPushButton::clicked, this, &NewDeviceBanner::dismiss);
    connect(&core, &CoreThread::accountChanged, this, &NewDeviceBanner::load);
    load();
}

void NewDeviceBanner::load() {
    m_core.call<QList<core::Device>>(
        this, [](core::Client& client) { return client.devices().unreported(); },
        [this](const Result<QList<core::Device>>& devices) {
            m_shown = devices ? *devices : QList<core::Device>();
            QStringList names;
            std::ranges::transform(m_shown, std::back_inserter(names), &DevicesSheet::nameOf);
            setText(names.isEmpty() ? QString()
                                    : tr("New on your account, and able to read all your chats: %1")
                                          .arg(QLocale().createSeparatedList(names)));
        });
}

void NewDeviceBanner::dismiss() {
    m_core.attempt([shown = m_shown](core::Client& client) { return client.devices().markReported(shown); });
    load();
}

} // namespace sotto::gui
