#include "client/gui/features/connection/proxy_sheet.h"

#include "client/core/api/connectivity.h"
#include "client/gui/widgets/prompts.h"
#include "common/net/proxy.h"

namespace sotto::gui {

ProxySheet::ProxySheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Proxy"), u"proxySheet"_s, opener), m_core(core),
      m_system(makeChoice(tr("System"), u"systemProxy"_s, core.proxy().choice() == net::SystemProxy)),
      m_none(makeChoice(tr("None"), u"noProxy"_s, core.proxy().choice() == net::NoProxy)),
      m_own(makeChoice(tr("This one"), u"ownProxy"_s, !m_system->isChecked() && !m_none->isChecked())),
      m_url(makeField(tr("The proxy's address"), u"proxyUrl"_s, u"socks5://127.0.0.1:9050"_s)),
      m_error(makeErrorLabel(u"proxyError"_s)) {
    QPushButton* save = makeButton(tr("Save"), u"saveProxy"_s, "primary");
    body().addWidget(
        makeLabel(tr("A SOCKS5 or HTTP proxy, such as Tor, carries all that Sotto sends, calls included. "
                     "While it is down, Sotto stays offline."),
                  "muted"));
    body().addLayout(makeRow({m_system, m_none, m_own}, 4));
    body().addLayout(makeColumn({m_url, m_error}));
    body().addLayout(makeRow({nullptr, save}));
    m_url->setEnabled(m_own->isChecked());
    if (m_own->isChecked())
        m_url->setText(core.proxy().shownChoice());

    connect(m_own, &QPushButton::toggled, this, [this](bool isOwn) {
        m_url->setEnabled(isOwn);
        if (isOwn)
            m_url->setFocus();
    });
    connect(m_url, &QLineEdit::returnPressed, save, &QPushButton::click);
    connect(save, &QPushButton::clicked, this, &ProxySheet::submit);
}

void ProxySheet::submit() {
    core::ProxySetting& proxy = m_core.proxy();
    const QString word = m_none->isChecked() ? net::NoProxy : net::SystemProxy;
    // The field does not show a stored password, and must not drop it.
    const QString url = m_url->text() == proxy.shownChoice() ? proxy.choice() : m_url->text();
    if (!showOutcome(m_error, proxy.choose(m_own->isChecked() ? url : word)))
        return;
    m_core.run([](core::Client& client) { client.connectivity().retryNow(); });
    accept();
}

} // namespace sotto::gui
