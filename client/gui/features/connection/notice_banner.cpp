#include "client/gui/features/connection/notice_banner.h"

#include "client/core/api/connectivity.h"
#include "client/core/api/wording.h"

namespace sotto::gui {

NoticeBanner::NoticeBanner(CoreThread& core) : Banner(u"info"_s, u"noticeBanner"_s), m_core(core) {
    QPushButton* dismiss = makeButton(tr("Dismiss"), u"dismissNotice"_s, "inBanner");
    addButton(dismiss);
    connect(dismiss, &QPushButton::clicked, this, [this] {
        if (!m_notices.isEmpty())
            m_core.attempt([shown = m_notices.first()](core::Client& client) {
                return client.connectivity().dismiss(shown);
            });
        load();
    });
    connect(&core, &CoreThread::accountChanged, this, &NoticeBanner::load);
    load();
}

void NoticeBanner::load() {
    m_core.call<QList<Error>>(
        this, [](core::Client& client) { return client.connectivity().notices(); },
        [this](const Result<QList<Error>>& notices) {
            m_notices = notices ? *notices : QList<Error>();
            setText(m_notices.isEmpty() ? QString() : core::describe(m_notices.first()));
        });
}

} // namespace sotto::gui
