#include "client/gui/settings/devices_sheet.h"

#include "client/core/devices.h"
#include "client/gui/widgets/prompts.h"

#include <QClipboard>
#include <QGuiApplication>

namespace sotto::gui {

DevicesSheet::DevicesSheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Devices"), u"devicesSheet"_s, opener), m_core(core),
      m_list(makeList(tr("Devices"), u"devices"_s, 140)), m_advice(makeLabel({}, "muted", u"linkAdvice"_s)),
      m_link(makeField(tr("Link for the new device"), u"deviceLink"_s)),
      m_copy(makeButton(tr("Copy"), u"copyLink"_s)), m_error(makeErrorLabel(u"devicesError"_s)),
      m_unlink(makeButton(tr("Unlink"), u"unlinkDevice"_s, "danger")),
      m_start(makeButton(tr("Link a device"), u"linkDevice"_s, "primary")) {
    body().addWidget(m_list);
    body().addWidget(m_advice);
    body().addLayout(makeRow({m_link, m_copy}));
    body().addWidget(m_error);
    body().addLayout(makeRow({m_unlink, nullptr, m_start}));
    m_link->setReadOnly(true);
    showLinking({});
    showDevices({});
    load();

    connect(m_start, &QPushButton::clicked, this, &DevicesSheet::link);
    connect(m_unlink, &QPushButton::clicked, this, &DevicesSheet::unlink);
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_link->text()); });
    connect(m_list, &QListWidget::currentRowChanged, this,
            [this](int row) { m_unlink->setEnabled(row >= 0 && !m_devices.value(row).current); });
    connect(&core, &CoreThread::accountChanged, this, &DevicesSheet::load);
    connect(&core, &CoreThread::linkReady, this, [this](const QString& link) {
        showLinking(tr("Paste this on the new device's welcome screen, and keep this dialog open. It works "
                       "once, for an "
                       "hour. Whoever uses it can read all your chats."),
                    link);
    });
    connect(&core, &CoreThread::linkTaken, this, [this] {
        m_linkIsOpen = false;
        showLinking(tr("Sending your history to the new device…"));
    });
}

DevicesSheet::~DevicesSheet() {
    if (m_linkIsOpen)
        m_core.run([](core::Client& client) { client.devices().cancelLink(); });
}

void DevicesSheet::load() {
    m_core.call<QList<core::Device>>(
        this, [](core::Client& client) { return client.devices().list(); },
        [this](const Result<QList<core::Device>>& devices) {
            if (devices)
                showDevices(*devices);
            else
                showOutcome(m_error, devices);
        });
}

void DevicesSheet::showDevices(const QList<core::Device>& devices) {
    m_list->clear();
    m_devices = devices;
    bool isPrimary = false;
    for (const core::Device& device : devices) {
        QStringList parts{tr("Device %1").arg(device.id)};
        if (device.primary)
            parts << tr("primary");
        if (device.current)
            parts << tr("this one");
        m_list->addItem(parts.join(u" · "_s));
        isPrimary = isPrimary || (device.primary && device.current);
    }
    m_start->setVisible(isPrimary);
    m_unlink->setVisible(isPrimary);
    m_unlink->setEnabled(false);
    if (!isPrimary && !devices.isEmpty())
        showLinking(tr("Use your primary device to link and unlink devices."));
}

void DevicesSheet::link() {
    setFocus();
    m_start->setEnabled(false);
    m_linkIsOpen = true;
    showMessage(m_error, {});
    showLinking(tr("Making a link…"));
    m_core.ask<core::Device>(
        this,
        [](core::Client& client, const core::Callback<core::Device>& done) { client.devices().link(done); },
        [this](const Result<core::Device>& device) {
            m_linkIsOpen = false;
            m_start->setEnabled(true);
            showLinking(showOutcome(m_error, device) ? tr("The new device is linked.") : QString());
            load();
        });
}

void DevicesSheet::showLinking(const QString& advice, const QString& link) {
    showMessage(m_advice, advice);
    m_link->setText(link);
    m_link->setCursorPosition(0);
    m_link->setVisible(!link.isEmpty());
    m_copy->setVisible(!link.isEmpty());
}

void DevicesSheet::unlink() {
    const quint32 id = m_devices.value(m_list->currentRow()).id;
    confirm(this, tr("Unlink a device"),
            tr("Device %1 will get no new messages. What it has stays on it.").arg(id), tr("Unlink"),
            [this, id] {
                setFocus();
                m_core.ask<>(
                    this,
                    [id](core::Client& client, const core::Callback<>& done) {
                        client.devices().unlink(id, done);
                    },
                    [this](const Result<>& unlinked) {
                        showOutcome(m_error, unlinked);
                        load();
                    });
            });
}

} // namespace sotto::gui
