#include "client/gui/features/connection/connection_banner.h"

#include "client/core/api/connectivity.h"
#include "client/core/api/wording.h"
#include "client/gui/features/connection/address_sheet.h"
#include "client/gui/features/connection/proxy_sheet.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

ConnectionBanner::ConnectionBanner(CoreThread& core) : Banner(u"offline"_s, u"connectionBanner"_s) {
    QPushButton* retry = makeButton(tr("Retry now"), u"retryNow"_s, "inBanner");
    QPushButton* move = makeButton(tr("Change address…"), u"changeAddress"_s, "inBanner");
    addButton(retry);
    QPushButton* proxy = makeButton(tr("Proxy…"), u"changeProxy"_s, "inBanner");
    addButton(move);
    addButton(proxy);
    QPushButton* forgive = makeButton(tr("Go on anyway…"), u"forgiveServer"_s, "inBanner");
    addButton(forgive);
    connect(forgive, &QPushButton::clicked, this, [this, &core] {
        confirm(this, tr("Trust this server again"),
                tr("Do this only once your admin has found the cause. Until you have compared safety "
                   "numbers, someone else may read what you send."),
                tr("Go on"), [&core] {
                    core.attempt([](core::Client& client) {
                        auto forgiven = client.connectivity().forgiveLie();
                        client.connectivity().retryNow();
                        return forgiven;
                    });
                });
    });
    connect(proxy, &QPushButton::clicked, this, [this, &core] { (new ProxySheet(core, this))->open(); });

    connect(retry, &QPushButton::clicked, this,
            [&core] { core.run([](core::Client& client) { client.connectivity().retryNow(); }); });
    connect(move, &QPushButton::clicked, this, [this, &core] { (new AddressSheet(core, this))->open(); });
    connect(&core, &CoreThread::statusChanged, this,
            [this, &core, retry, move, proxy, forgive](const core::ConnectionStatus& status) {
                const bool isAboutProxy =
                    status.cause &&
                    QList{ErrorCode::ProxyFailed, ErrorCode::BadProxy, ErrorCode::NeedsProxy}.contains(
                        status.cause->code);
                const bool hasLied = status.cause && core::isLie(status.cause->code);
                forgive->setVisible(hasLied);
                retry->setHidden(hasLied);
                move->setHidden(isAboutProxy || hasLied);
                proxy->setHidden(!isAboutProxy);
                setText(status.cause && !core.isOnline() ? core::describe(*status.cause) : QString());
            });
}

} // namespace sotto::gui
