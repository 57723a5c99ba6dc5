#include "client/gui/features/connection/address_sheet.h"

#include "client/core/api/connectivity.h"
#include "client/core/api/wording.h"

namespace sotto::gui {

AddressSheet::AddressSheet(CoreThread& core, QWidget* parent)
    : Sheet(tr("Server address"), u"addressSheet"_s, parent), m_core(core),
      m_address(makeField(tr("Server address"), u"address"_s, tr("host:port"))),
      m_error(makeErrorLabel(u"addressError"_s)), m_save(makeButton({}, u"saveAddress"_s, "primary")) {
    body().addWidget(makeLabel(
        tr("If your server has moved, enter its new address; Sotto checks that it is the same server. If it "
           "has a new certificate, paste the link from your admin, and from nobody else."),
        "muted"));
    body().addWidget(m_address);
    body().addWidget(m_error);
    body().addLayout(makeRow({nullptr, m_save}));
    setBusy(false);
    m_address->setFocus();

    connect(m_address, &QLineEdit::returnPressed, m_save, &QPushButton::click);
    connect(m_save, &QPushButton::clicked, this, &AddressSheet::submit);
    core.call<QString>(
        this, [](core::Client& client) { return client.connectivity().serverAddress().toString(); },
        [this](const Result<QString>& address) {
            if (m_address->text().isEmpty()) {
                m_address->setText(*address);
                m_address->selectAll();
            }
        });
}

void AddressSheet::submit() {
    m_address->setFocus();
    setBusy(true);
    showMessage(m_error, {});
    m_core.ask<>(
        this,
        [address = m_address->text()](core::Client& client, const core::Callback<>& done) {
            client.connectivity().moveTo(address, 15s, done);
        },
        [this](const Result<>& moved) {
            setBusy(false);
            if (moved)
                accept();
            else
                showMessage(m_error, core::describe(moved.error()));
        });
}

void AddressSheet::setBusy(bool busy) {
    m_address->setReadOnly(busy);
    m_save->setEnabled(!busy);
    m_save->setText(busy ? tr("Checking…") : tr("Connect"));
}

} // namespace sotto::gui
