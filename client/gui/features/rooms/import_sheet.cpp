#include "client/gui/features/rooms/import_sheet.h"

#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/two_line_delegate.h"

namespace sotto::gui {

ImportSheet::ImportSheet(CoreThread& core, const QString& path, QWidget* opener)
    : Sheet(tr("Import from Slack"), u"importSheet"_s, opener), m_core(core),
      m_progress(makeProgressBar(u"importProgress"_s)),
      m_rooms(makeList(tr("Imported rooms"), u"importedRooms"_s, 220)),
      m_state(makeLabel(tr("Public channels become open rooms. If you close this, another import of the file "
                           "goes on from here."),
                        "muted", u"importState"_s)),
      m_error(makeErrorLabel(u"importError"_s)) {
    m_rooms->setItemDelegate(new TwoLineDelegate(m_rooms));
    for (QWidget* part : std::initializer_list<QWidget*>{m_progress, m_rooms, m_state, m_error})
        body().addWidget(part);
    m_progress->setRange(0, 100);
    m_progress->setValue(0);
    core.ask<Step>(
        this, [path](core::Client& client, const core::Callback<Step>& tell) { start(client, path, tell); },
        [this](const Result<Step>& step) { take(step); });
}

void ImportSheet::start(core::Client& client, const QString& path, const core::Callback<Step>& tell) {
    core::SlackImport& importer = client.slackImport();
    auto* listener = new QObject(&importer);
    connect(&importer, &core::SlackImport::progressed, listener,
            [tell](int percent) { tell(Step{percent}); });
    connect(&importer, &core::SlackImport::roomImported, listener,
            [tell](const core::ImportedRoom& room) { tell(Step{.room = room}); });
    importer.start(path, [tell, listener](const Result<core::LeftOutOfImport>& leftOut) {
        delete listener;
        tell(leftOut ? Result<Step>(Step{.end = *leftOut}) : leftOut.error());
    });
}

void ImportSheet::done(int result) {
    m_core.run([](core::Client& client) { client.slackImport().cancel(); });
    Sheet::done(result);
}

void ImportSheet::take(const Result<Step>& step) {
    if (!showOutcome(m_error, step) || step->end)
        m_progress->hide();
    if (!step)
        return;
    if (step->percent >= 0)
        m_progress->setValue(step->percent);
    if (const auto& room = step->room) {
        const QString counts =
            tr("Imported: %1 · skipped: %2")
                .arg(QLocale().toString(room->imported), QLocale().toString(room->skipped));
        const QString detail =
            room->leftOut.isEmpty() ? counts : tr("%1 · left out: %2").arg(counts, inWords(room->leftOut));
        auto* item = new QListWidgetItem(isolated(room->title), m_rooms);
        item->setData(TwoLineDelegate::DetailRole, detail);
        item->setToolTip(plainToolTip(detail));
        m_rooms->scrollToBottom();
    }
    if (const auto& leftOut = step->end)
        showMessage(m_state, leftOut->isEmpty()
                                 ? tr("The import is complete.")
                                 : tr("The import is complete. Left out: %1.").arg(inWords(*leftOut)));
}

QString ImportSheet::inWords(const core::LeftOutOfImport& leftOut) {
    const QHash<QString, QString> words{{u"private_channels"_s, tr("private channels (%1)")},
                                        {u"direct_chats"_s, tr("direct chats (%1)")},
                                        {u"files"_s, tr("files (%1)")},
                                        {u"pins"_s, tr("pins (%1)")},
                                        {u"reactions"_s, tr("reactions (%1)")},
                                        {u"notices"_s, tr("Slack's notices (%1)")},
                                        {u"empty"_s, tr("empty messages (%1)")},
                                        {u"too_long"_s, tr("overlong messages (%1)")},
                                        {u"unreadable"_s, tr("unreadable parts (%1)")}};
    QStringList parts;
    for (const auto& [cause, count] : leftOut.asKeyValueRange())
        parts << words.value(cause).arg(QLocale().toString(count));
    return parts.join(u", "_s);
}

} // namespace sotto::gui
