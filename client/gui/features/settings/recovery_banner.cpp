#include "client/gui/features/settings/recovery_banner.h"

#include "client/core/api/account_recovery.h"
#include "client/gui/features/settings/recovery_sheet.h"

#include <QTimer>

namespace sotto::gui {

RecoveryBanner::RecoveryBanner(CoreThread& core) : Banner(u"shield"_s, u"recoveryBanner"_s), m_core(core) {
    QPushButton* make = makeButton(tr("Get a recovery link"), u"offerRecovery"_s, "inBanner");
    QPushButton* later = makeButton(tr("Later"), u"recoveryLater"_s, "inBanner");
    addButton(make);
    addButton(later);
    connect(make, &QPushButton::clicked, this, [this] { (new RecoverySheet(m_core, this))->open(); });
    connect(later, &QPushButton::clicked, this,
            [this] { m_core.attempt([](core::Client& client) { return client.recovery().putOff(); }); });
    connect(&core, &CoreThread::accountChanged, this, &RecoveryBanner::load);
    auto* hourly = new QTimer(this);
    hourly->callOnTimeout(this, &RecoveryBanner::load);
    hourly->start(1h);
    load();
}

void RecoveryBanner::load() {
    m_core.call<core::RecoveryInfo>(
        this, [](core::Client& client) { return client.recovery().info(); },
        [this](const Result<core::RecoveryInfo>& info) {
            setText(info && info->needsReminder ? tr("If you lose this computer, you lose your account.")
                                                : QString());
        });
}

} // namespace sotto::gui
