#include "client/gui/features/files/storage_sheet.h"

#include "client/core/api/files.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"

#include <set>

namespace sotto::gui {

using core::ListedFile;

StorageSheet::StorageSheet(Workspace& workspace, Side side, QWidget* opener)
    : Sheet(tr("Storage"), u"storageSheet"_s, opener), m_core(workspace.core),
      m_server(makeChoice(tr("On the server"), u"serverStorage"_s, side == Side::Server)),
      m_computer(makeChoice(tr("On this computer"), u"localStorage"_s, side == Side::Computer)),
      m_total(makeLabel({}, "strong", u"storageTotal"_s)), m_quota(makeProgressBar(u"quotaUsed"_s)),
      m_advice(makeLabel({}, "caption", u"storageAdvice"_s)), m_list(new FileList(workspace.chats)),
      m_error(makeErrorLabel(u"storageError"_s)),
      m_byChat(makeSwitch(tr("Group by chat"), u"groupByChat"_s, true)),
      m_free(makeButton({}, u"freeStorage"_s, "danger")), m_limits(new QWidget) {
    buildLayout(opener->window()->height());
    connect(m_server, &QPushButton::toggled, this, &StorageSheet::switchSide);
    connect(m_byChat, &QCheckBox::toggled, this, [this] { showFiles(m_files); });
    connect(m_list, &FileList::ticksChanged, this, &StorageSheet::showTicked);
    connect(m_free, &QPushButton::clicked, this,
            [this] { m_server->isChecked() ? freeUploads() : dropCopies(); });

    m_reloadSoon.setSingleShot(true);
    m_reloadSoon.setInterval(500ms);
    connect(&m_reloadSoon, &QTimer::timeout, this, &StorageSheet::load);
    const auto reloadSoon = [this] {
        if (!m_reloadSoon.isActive())
            m_reloadSoon.start();
    };
    connect(&m_core, &CoreThread::statusChanged, this, reloadSoon);
    connect(&m_core, &CoreThread::fileStatusChanged, this, reloadSoon);
    // The name of a file that was deleted or has disappeared must not stay here.
    const auto reloadIfListed = [this, reloadSoon](const QList<core::Entry>& entries) {
        for (const core::Entry& entry : entries) {
            if (std::ranges::find(m_files, entry.id, &ListedFile::message) != m_files.end())
                reloadSoon();
        }
    };
    connect(&m_core, &CoreThread::entriesUpdated, this, reloadIfListed);
    connect(&m_core, &CoreThread::entriesRemoved, this, reloadIfListed);

    m_core.call<qint64>(
        this, [](core::Client& client) { return client.files().fetchLimit(); },
        [this](const Result<qint64>& limit) { addFetchLimits(*limit); });
    switchSide();
}

void StorageSheet::buildLayout(int windowHeight) {
    constexpr int AllButTheList = 390;
    widen(theme::widthForText(590) - (2 * body().contentsMargins().left()));
    m_list->setFixedHeight(std::clamp(windowHeight - AllButTheList, 120, 320));
    // So that the tabs stay under the pointer.
    QSizePolicy keepsItsRoom = m_quota->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_quota->setSizePolicy(keepsItsRoom);
    m_quota->setRange(0, 1000);
    m_quota->setAccessibleName(tr("Quota in use"));
    m_limits->setLayout(makeColumn({makeLabel(tr("Fetch files automatically, up to"), "caption")}, 4));
    body().setSpacing(8);
    body().addLayout(makeRow({m_server, m_computer}, 4));
    body().addLayout(makeColumn({m_total, m_quota, m_advice}, 6));
    body().addWidget(m_list);
    body().addWidget(m_error);
    body().addLayout(makeRow({m_byChat, nullptr, m_free}));
    body().addWidget(m_limits);
}

void StorageSheet::addFetchLimits(qint64 chosen) {
    constexpr qint64 MiB = qint64{1024} * 1024;
    auto* row = new QWidget;
    row->setLayout(makeRow({}, 2));
    m_limits->layout()->addWidget(row);
    for (const qint64 limit : std::set<qint64>{0, 10 * MiB, core::DefaultFetchLimit, 1024 * MiB, chosen}) {
        const QString size = QLocale().formattedDataSize(limit, limit == chosen && limit % MiB != 0 ? 1 : 0);
        QPushButton* choice =
            makeChoice(limit == 0 ? tr("None") : size, u"fetchUpTo%1"_s.arg(limit / MiB), limit == chosen);
        row->layout()->addWidget(choice);
        connect(choice, &QPushButton::toggled, this, [this, limit](bool on) {
            if (on)
                change([limit](core::Client& client) { return client.files().setFetchLimit(limit); });
        });
    }
}

void StorageSheet::switchSide() {
    m_total->setText(tr("Counting…"));
    m_advice->clear();
    m_quota->reset();
    m_quota->setVisible(m_server->isChecked());
    showMessage(m_error, {});
    showFiles({});
    load();
}

void StorageSheet::load() {
    const int generation = ++m_generation;
    if (m_server->isChecked()) {
        m_core.ask<core::ServerUsage>(
            this,
            [](core::Client& client, const core::Callback<core::ServerUsage>& done) {
                client.files().serverUsage(done);
            },
            [this, generation](const Result<core::ServerUsage>& usage) {
                if (generation == m_generation)
                    showServer(usage);
            });
    } else {
        m_core.call<core::LocalUsage>(
            this, [](core::Client& client) { return client.files().localUsage(); },
            [this, generation](const Result<core::LocalUsage>& usage) {
                if (generation == m_generation)
                    showComputer(usage);
            });
    }
}

void StorageSheet::showServer(const Result<core::ServerUsage>& usage) {
    if (!usage) {
        m_total->setText(tr("The server has not answered"));
        m_advice->setText(m_core.isOnline() ? core::describe(usage.error())
                                            : tr("Your files appear here once you are online."));
        m_quota->reset();
        showFiles({});
        return;
    }
    m_total->setText(tr("%1 of your %2 in use")
                         .arg(EntryWording::fileSize(usage->used), EntryWording::fileSize(usage->quota)));
    const double share =
        static_cast<double>(usage->used) / static_cast<double>(std::max<qint64>(usage->quota, 1));
    m_quota->setValue(qRound(std::min(share, 1.0) * m_quota->maximum()));
    changeLook(m_quota, usage->isNearQuota() ? "danger" : "");
    m_advice->setText(usage->retention == 0s
                          ? tr("A file that you send stays on the server for as long as its message.")
                          : tr("Your admin keeps a file on the server for %1.")
                                .arg(EntryWording::duration(usage->retention)));
    showFiles(usage->uploads);
}

void StorageSheet::showComputer(const Result<core::LocalUsage>& usage) {
    if (!usage) {
        showOutcome(m_error, usage);
        return;
    }
    m_total->setText(tr("%1 on this computer").arg(EntryWording::fileSize(usage->used)));
    m_advice->setText(tr("These encrypted copies open offline, and go into backups and to new devices."));
    QList<ListedFile> files;
    for (const core::ChatUsage& chat : usage->chats)
        files += chat.files;
    showFiles(files);
}

void StorageSheet::showFiles(const QList<ListedFile>& files) {
    m_files = files;
    m_list->setFiles(m_files, m_byChat->isChecked());
}

void StorageSheet::showTicked() {
    const QList<ListedFile> ticked = m_list->ticked();
    const QString size = EntryWording::fileSize(totalSize(ticked));
    m_free->setText(ticked.isEmpty() ? tr("Tick files to free") : tr("Free %1…").arg(size));
    if (ticked.isEmpty() && m_free->hasFocus())
        setFocus();
    m_free->setEnabled(!ticked.isEmpty());
}

void StorageSheet::freeUploads() {
    const QList<ListedFile> ticked = m_list->ticked();
    QStringList files;
    for (const ListedFile& file : ticked)
        files << file.file;
    confirm(
        this, tr("Delete from the server"),
        tr("This frees %1 of your quota. The messages stay, and so do the copies that devices have. Anyone "
           "who has not fetched one of these files yet can no longer get it.")
            .arg(EntryWording::fileSize(totalSize(ticked))),
        tr("Delete"), [this, files] {
            change([files](core::Client& client) { return client.files().freeUploads(files); });
        });
}

void StorageSheet::dropCopies() {
    const QList<ListedFile> ticked = m_list->ticked();
    QStringList messages;
    QList<ListedFile> last;
    for (const ListedFile& file : ticked) {
        messages << file.message;
        if (file.status.gone)
            last << file;
    }
    QString question = tr("This frees %1. The messages stay, and you can save each file again for as long as "
                          "the server has it.")
                           .arg(EntryWording::fileSize(totalSize(ticked)));
    if (!last.isEmpty()) {
        const QString what = last.size() == 1
                                 ? isolated(last.front().name)
                                 : tr("%n of these files", nullptr, static_cast<int>(last.size()));
        question += u"\n\n"_s + tr("The server no longer has %1, which you will lose for good.").arg(what);
    }
    confirm(this, tr("Remove from this computer"), question, tr("Remove"), [this, messages] {
        change([messages](core::Client& client) { return client.files().dropCopies(messages); });
    });
}

void StorageSheet::change(const std::function<Result<>(core::Client&)>& work) {
    m_core.call<>(this, work, [this](const Result<>& changed) {
        showOutcome(m_error, changed);
        load();
    });
}

} // namespace sotto::gui
