#include "client/gui/features/settings/devices_sheet.h"

#include "client/core/api/devices.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/two_line_delegate.h"

namespace sotto::gui {

DevicesSheet::DevicesSheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Devices"), u"devicesSheet"_s, opener), m_core(core),
      m_list(makeList(tr("Devices"), u"devices"_s, 176)),
      m_name(makeField(tr("Name of this device"), u"deviceName"_s)),
      m_rename(makeButton(tr("Rename"), u"renameDevice"_s)),
      m_advice(makeLabel({}, "muted", u"linkAdvice"_s)), m_waiting(makeProgressBar(u"linkProgress"_s)),
      m_link(makeField(tr("Link for the new device"), u"deviceLink"_s)),
      m_copy(makeButton(tr("Copy"), u"copyLink"_s)), m_error(makeErrorLabel(u"devicesError"_s)),
      m_unlink(makeButton(tr("Unlink"), u"unlinkDevice"_s, "danger")),
      m_start(makeButton(tr("Link a device"), u"linkDevice"_s, "primary")), m_comparison(makeComparison()) {
    body().addWidget(m_list);
    QBoxLayout* naming = makeColumn({makeLabel(m_name->accessibleName(), "caption")}, 4);
    naming->addLayout(makeRow({m_name, m_rename}));
    body().addLayout(naming);
    body().addWidget(m_advice);
    body().addWidget(m_waiting);
    body().addWidget(m_comparison);
    body().addLayout(makeRow({m_link, m_copy}));
    body().addWidget(m_error);
    body().addLayout(makeRow({m_unlink, nullptr, m_start}));
    m_link->setReadOnly(true);
    m_waiting->setRange(0, 0);
    m_list->setItemDelegate(new TwoLineDelegate(m_list));
    showLinking({});
    showDevices({});
    load();
    refresh();

    connect(m_rename, &QPushButton::clicked, this, &DevicesSheet::rename);
    connect(m_name, &QLineEdit::returnPressed, this, &DevicesSheet::rename);
    connect(&core, &CoreThread::statusChanged, this, &DevicesSheet::refresh);
    connect(m_start, &QPushButton::clicked, this, &DevicesSheet::link);
    connect(m_unlink, &QPushButton::clicked, this, &DevicesSheet::unlink);
    connect(m_copy, &QPushButton::clicked, this, [this] { copySecret(m_link->text()); });
    connect(m_list, &QListWidget::currentRowChanged, this,
            [this](int row) { m_unlink->setEnabled(row >= 0 && !m_devices.value(row).current); });
    connect(&core, &CoreThread::accountChanged, this, &DevicesSheet::load);
    connect(&core, &CoreThread::linkReady, this, [this](const QString& link) {
        showLinking(tr("Paste this on the new device's welcome screen, and keep this dialog open. It works "
                       "once, for an hour."),
                    link);
    });
    connect(&core, &CoreThread::linkTaken, this, [this] {
        m_linkIsOpen = false;
        showLinking(tr("Waiting for the new device to fetch your history and come online…"));
        m_waiting->show();
    });
}

QWidget* DevicesSheet::makeComparison() {
    QLabel* code = makeLabel({}, "title", u"linkCode"_s);
    QPushButton* differs = makeButton(tr("No"), u"codeDiffers"_s);
    QPushButton* matches = makeButton(tr("Yes, link it"), u"codeMatches"_s, "primary");
    auto* comparison = new QWidget;
    comparison->setLayout(makeRow({code, nullptr, differs, matches}));
    code->setWordWrap(false);
    for (const QPushButton* button : {differs, matches}) {
        connect(button, &QPushButton::clicked, this, [this, isYes = button == matches] {
            setFocus();
            m_comparison->hide();
            m_core.run([isYes](core::Client& client) { client.devices().answerLinkCode(isYes); });
        });
    }
    connect(&m_core, &CoreThread::linkCodeReady, this, [this, code](const QString& digits) {
        showLinking(tr("Does the new device show this code? If you link it, it can read all your chats."));
        showMessage(code, digits);
        m_comparison->show();
    });
    return comparison;
}

DevicesSheet::~DevicesSheet() {
    if (m_linkIsOpen)
        m_core.run([](core::Client& client) { client.devices().cancelLink(); });
}

void DevicesSheet::refresh() {
    if (!m_core.isOnline())
        return;
    m_core.ask<>(
        this, [](core::Client& client, const core::Callback<>& done) { client.devices().refresh(done); },
        [this](const Result<>& /*refreshed*/) { load(); });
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
    const quint32 chosen = m_devices.value(m_list->currentRow()).id;
    m_list->clear();
    m_unlink->setEnabled(false);
    m_devices = devices;
    bool isPrimary = false;
    for (const core::Device& device : devices) {
        auto* item = new QListWidgetItem(nameOf(device), m_list);
        item->setData(TwoLineDelegate::DetailRole, describe(device));
        if (device.id == chosen)
            m_list->setCurrentItem(item);
        if (device.current && !m_name->isModified())
            m_name->setText(device.name);
        isPrimary = isPrimary || (device.primary && device.current);
    }
    m_start->setVisible(isPrimary);
    m_unlink->setVisible(isPrimary);
    if (!isPrimary && !devices.isEmpty())
        showLinking(tr("Use your primary device to link and unlink devices."));
}

QString DevicesSheet::nameOf(const core::Device& device) {
    return device.name.isEmpty() ? tr("Device %1").arg(device.id) : isolated(device.name);
}

QString DevicesSheet::describe(const core::Device& device) {
    QStringList parts;
    if (!device.name.isEmpty())
        parts << tr("Device %1").arg(device.id);
    if (device.primary)
        parts << tr("primary");
    if (device.current) {
        parts << tr("this one");
    } else if (device.lastSeen != WallTime::zero()) {
        const QDateTime seen = QDateTime::fromMSecsSinceEpoch(device.lastSeen.count());
        parts << (seen.date() == QDate::currentDate()
                      ? tr("last seen today, %1").arg(EntryWording::clock(seen.time()))
                      : tr("last seen %1").arg(EntryWording::shortDate(seen.date())));
    } else {
        parts << tr("last use unknown");
    }
    return parts.join(u" · "_s);
}

void DevicesSheet::rename() {
    m_core.call<>(
        this,
        [name = m_name->text().trimmed()](core::Client& client) { return client.devices().setName(name); },
        [this](const Result<>& named) {
            if (showOutcome(m_error, named))
                m_name->setModified(false);
            load();
        });
}

void DevicesSheet::link() {
    setFocus();
    m_start->setEnabled(false);
    m_linkIsOpen = true;
    showMessage(m_error, {});
    showLinking(tr("Making a link…"));
    m_core.ask<core::Device>(
        this,
        [](core::Client& client, const core::Callback<core::Device>& done) {
            client.devices().link(core::Linking::Compared, done);
        },
        [this](const Result<core::Device>& device) {
            m_linkIsOpen = false;
            m_start->setEnabled(true);
            showLinking(showOutcome(m_error, device) ? tr("The new device is linked.") : QString());
            load();
            refresh();
        });
}

void DevicesSheet::showLinking(const QString& advice, const QString& link) {
    showMessage(m_advice, advice);
    m_waiting->hide();
    m_comparison->hide();
    m_link->setText(link);
    m_link->setCursorPosition(0);
    m_link->setVisible(!link.isEmpty());
    m_copy->setVisible(!link.isEmpty());
}

void DevicesSheet::unlink() {
    const core::Device device = m_devices.value(m_list->currentRow());
    confirm(this, tr("Unlink a device"),
            tr("%1 will get no new messages. What it has stays on it.").arg(nameOf(device)), tr("Unlink"),
            [this, id = device.id] {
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
