#include "client/gui/features/chat/export_sheet.h"

#include "client/core/api/integrity.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

ExportSheet::ExportSheet(CoreThread& core, const QString& conversation, core::ExportFormat format,
                         const QString& path, QWidget* opener)
    : Sheet(tr("Export the chat"), u"exportSheet"_s, opener) {
    QProgressBar* busy = makeProgressBar(u"exportProgress"_s);
    QLabel* written = makeLabel({}, "", u"exportWritten"_s);
    busy->setRange(0, 0);
    written->hide();
    QLabel* skipped = makeErrorLabel(u"exportSkipped"_s);
    body().addLayout(
        makeColumn({busy, written, skipped,
                    makeLabel(tr("The file is not encrypted: anyone who gets it can read it."), "muted")},
                   12));
    // The core receives the answer, so that a failure shows even if this has been closed.
    core.call<qint64>(
        &core,
        [conversation, path, format](core::Client& client) {
            const auto exported = client.backups().exportConversation(conversation, path, format);
            return exported ? client.integrity().skipped(conversation) : exported.error();
        },
        [&core, sheet = QPointer(this), busy, written, skipped, path](const Result<qint64>& result) {
            if (!result)
                Q_EMIT core.problem(result.error());
            if (sheet && result) {
                busy->hide();
                showMessage(written, tr("Saved as %1").arg(isolated(path)));
                showSkipped(skipped, *result);
            } else if (sheet) {
                sheet->reject();
            }
        });
}

} // namespace sotto::gui
