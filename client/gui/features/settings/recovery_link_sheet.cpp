#include "client/gui/features/settings/recovery_link_sheet.h"

#include "client/core/api/account_recovery.h"
#include "client/gui/widgets/prompts.h"
#include "client/platform/disk.h"

#include <QPainter>
#include <QPdfWriter>
#include <QSaveFile>

namespace sotto::gui {
namespace {

constexpr qsizetype EndingLength = 6;
constexpr qsizetype LinkLineLength = 34;

QString inLines(const QString& link) {
    QStringList lines;
    for (qsizetype start = 0; start < link.size(); start += LinkLineLength)
        lines << link.mid(start, LinkLineLength);
    return lines.join(u'\n');
}

void drawPage(QIODevice& file, const QString& text) {
    QPdfWriter page(&file);
    page.setPageMargins({20, 20, 20, 20}, QPageLayout::Millimeter);
    QPainter painter(&page);
    painter.setFont(QFont(u"monospace"_s, 14));
    painter.drawText(painter.viewport(), Qt::TextWordWrap, text);
}

} // namespace

RecoveryLinkSheet::RecoveryLinkSheet(CoreThread& core, QString link, QWidget* opener)
    : Sheet(tr("Your recovery link"), u"recoveryLinkSheet"_s, opener), m_core(core), m_link(std::move(link)),
      m_advice(makeLabel({}, "muted", u"recoveryAdvice"_s)),
      m_shown(makeLabel(inLines(m_link), "strong", u"newRecoveryLink"_s)),
      m_copy(makeButton(tr("Copy"), u"copyRecoveryLink"_s)),
      m_save(makeButton(tr("Save…"), u"saveRecoveryLink"_s)),
      m_print(makeButton(tr("Page to print…"), u"printRecoveryLink"_s)),
      m_ending(makeField(tr("The link's last six characters"), u"linkEnding"_s)),
      m_busy(makeProgressBar(u"firstBackupProgress"_s)), m_error(makeErrorLabel(u"recoveryLinkError"_s)),
      m_back(makeButton(tr("Show it again"), u"showLinkAgain"_s)),
      m_kept(makeButton(tr("I have kept it"), u"linkKept"_s, "primary")),
      m_confirm(makeButton(tr("Confirm"), u"confirmLink"_s, "primary")) {
    body().addLayout(makeColumn({m_advice, m_shown, m_ending, m_busy}, 12));
    body().addLayout(makeRow({m_copy, m_save, m_print, nullptr}));
    body().addWidget(m_error);
    body().addLayout(makeRow({m_back, nullptr, m_kept, m_confirm}));
    m_shown->setFont(theme::codeFont(font()));
    m_busy->setRange(0, 0);
    showStep(Step::Keeping);
    connect(m_copy, &QPushButton::clicked, this, [this] { copySecret(m_link); });
    for (const QPushButton* button : {m_save, m_print}) {
        connect(button, &QPushButton::clicked, this, [this, isForPrinting = button == m_print] {
            choosePath(
                this, PathKind::NewFile, tr("Your recovery link"),
                [this, isForPrinting](const QString& path) { save(path, isForPrinting); },
                isForPrinting ? u"sotto-recovery.pdf"_s : u"sotto-recovery.txt"_s);
        });
    }
    connect(m_kept, &QPushButton::clicked, this, [this] { showStep(Step::Proving); });
    connect(m_back, &QPushButton::clicked, this, [this] { showStep(Step::Keeping); });
    connect(m_ending, &QLineEdit::returnPressed, m_confirm, &QPushButton::click);
    connect(m_confirm, &QPushButton::clicked, this, &RecoveryLinkSheet::activate);
}

void RecoveryLinkSheet::reject() {
    if (m_busy->isVisible()) {
        Sheet::reject();
        return;
    }
    confirm(this, tr("This link does not work yet"),
            tr("It works once you have chosen “I have kept it” and typed its end. If you stop now, any copy "
               "of it is useless."),
            tr("Discard the link"), [this] { Sheet::reject(); });
}

void RecoveryLinkSheet::showStep(Step step) {
    setFocus();
    showMessage(m_error, {});
    switch (step) {
    case Step::Keeping:
        m_advice->setText(
            tr("Whoever has this link can become you and read your history. Keep it on paper or in a "
               "password manager, and not on this computer. Sotto cannot show it again."));
        break;
    case Step::Proving:
        m_advice->setText(tr("Look at the copy that you kept, and type its last six characters."));
        break;
    case Step::Storing: m_advice->setText(tr("Storing your first backup…")); break;
    }
    for (QWidget* part : std::initializer_list<QWidget*>{m_shown, m_copy, m_save, m_print, m_kept})
        part->setVisible(step == Step::Keeping);
    for (QWidget* part : std::initializer_list<QWidget*>{m_ending, m_back, m_confirm})
        part->setVisible(step == Step::Proving);
    m_busy->setVisible(step == Step::Storing);
    if (step == Step::Proving)
        m_ending->setFocus();
}

void RecoveryLinkSheet::save(const QString& path, bool isForPrinting) {
    const QString advice = tr("Your Sotto recovery link. To get your account back, paste it on Sotto's "
                              "welcome screen. Show it to nobody.") +
                           "\n\n"_L1;
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly)) {
        if (!platform::keepPrivate(file)) {
            showOutcome(m_error, Result<>({ErrorCode::FileUnwritable, path + ": "_L1 + qt_error_string()}));
            return;
        }
        if (isForPrinting)
            drawPage(file, advice + inLines(m_link));
        else
            file.write((advice + m_link + u'\n').toUtf8());
    }
    showOutcome(m_error, file.isOpen() && file.commit()
                             ? Result<>()
                             : Error{ErrorCode::FileUnwritable, path + ": "_L1 + file.errorString()});
}

void RecoveryLinkSheet::activate() {
    if (m_ending->text().simplified().remove(u' ').right(EndingLength) != m_link.last(EndingLength)) {
        showMessage(m_error, tr("That is not how the link ends. Capital letters count."));
        return;
    }
    showStep(Step::Storing);
    m_core.ask<>(
        this,
        [](core::Client& client, const core::Callback<>& done) {
            client.recovery().activateLink([&client, done](const Result<>& activated) {
                if (activated)
                    client.recovery().backUpNow(done);
                else
                    done(activated);
            });
        },
        [this](const Result<>& stored) {
            showStep(Step::Proving);
            if (showOutcome(m_error, stored))
                accept();
        });
}

} // namespace sotto::gui
