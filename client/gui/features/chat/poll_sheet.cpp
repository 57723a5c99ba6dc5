#include "client/gui/features/chat/poll_sheet.h"

#include "client/core/api/conversations.h"
#include "client/e2ee/limits.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

PollSheet::PollSheet(CoreThread& core, const QString& to, QWidget* opener)
    : Sheet(tr("New poll"), u"pollSheet"_s, opener), m_rows(makeColumn({}, 6)),
      m_send(makeButton(tr("Send"), u"sendPoll"_s, "primary")) {
    QLineEdit* question = makeField(tr("Question"), u"pollQuestion"_s, tr("Question"));
    QCheckBox* several = makeSwitch(tr("Allow several answers"), u"pollSeveral"_s, false);
    QLabel* error = makeErrorLabel(u"pollError"_s);
    body().addWidget(question);
    body().addLayout(m_rows);
    addOption();
    addOption();
    body().addLayout(makeColumn(
        {several, makeLabel(tr("Everyone in the chat sees who votes for what."), "caption"), error}));
    body().addLayout(makeRow({nullptr, m_send}));
    setTabOrder(several, m_send);
    question->setFocus();

    connect(m_send, &QPushButton::clicked, this, [this, &core, to, question, several, error] {
        QStringList options;
        for (const QLineEdit* field : std::as_const(m_options))
            options.append(field->text().trimmed());
        options.removeAll(QString());
        m_send->setEnabled(false);
        core.call<core::Entry>(
            this,
            [to, text = question->text().trimmed(), options,
             takesOne = !several->isChecked()](core::Client& client) {
                return client.conversations().sendPoll(to, text, options, takesOne);
            },
            [this, error](const Result<core::Entry>& sent) {
                m_send->setEnabled(true);
                if (showOutcome(error, sent))
                    accept();
            });
    });
}

void PollSheet::addOption() {
    const QString label = tr("Option %1").arg(m_options.size() + 1);
    QLineEdit* field = makeField(label, u"pollOption%1"_s.arg(m_options.size() + 1), label);
    m_rows->addWidget(field);
    if (!m_options.isEmpty())
        setTabOrder(m_options.last(), field);
    m_options.append(field);
    connect(field, &QLineEdit::returnPressed, m_send, &QPushButton::click);
    connect(field, &QLineEdit::textEdited, this, [this, field] {
        if (field == m_options.last() && m_options.size() < e2ee::MaxPollOptions)
            addOption();
    });
}

} // namespace sotto::gui
