#include "client/gui/features/search/search_sheet.h"

#include "client/core/api/integrity.h"
#include "client/gui/widgets/prompts.h"

#include <QKeyEvent>

namespace sotto::gui {

SearchSheet::SearchSheet(Workspace& workspace, const QString& conversation, bool everywhere, QWidget* opener)
    : Sheet(tr("Search messages"), u"searchSheet"_s, opener), m_model(new SearchModel(workspace, this)),
      m_query(makeField(tr("Search messages"), u"query"_s)),
      m_hits(
          new ListPane(*m_model, *new RowDelegate(workspace, this), u"hits"_s, tr("Results"), u"search"_s)),
      m_progress(makeProgressBar(u"searchProgress"_s)) {
    const bool all = everywhere || conversation.isEmpty();
    QPushButton* here = makeChoice(tr("This chat"), u"searchHere"_s, !all);
    QPushButton* allChats = makeChoice(tr("All chats"), u"searchEverywhere"_s, all);
    QLabel* skipped = makeErrorLabel(u"searchSkipped"_s);
    here->setEnabled(!conversation.isEmpty());
    QSizePolicy keepsItsRoom = m_progress->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_progress->setSizePolicy(keepsItsRoom);
    m_hits->setFixedHeight(std::clamp(opener->window()->height() - 230, 200, 420));
    body().setSpacing(6);
    body().addWidget(m_query);
    body().addLayout(makeRow({here, allChats}, 4));
    body().addWidget(m_progress);
    body().addWidget(m_hits);
    body().addWidget(skipped);
    m_query->setFocus();
    showProgress();

    const auto search = [this, here, conversation] {
        m_model->search({m_query->text(), here->isChecked() ? conversation : QString()});
    };
    connect(m_query, &QLineEdit::textChanged, this, search);
    connect(here, &QPushButton::toggled, this, search);
    for (const QPushButton* scope : {here, allChats})
        connect(scope, &QPushButton::clicked, m_query, qOverload<>(&QWidget::setFocus));
    connect(m_query, &QLineEdit::returnPressed, m_hits, &ListPane::chooseFirst);
    connect(m_model, &SearchModel::progressed, this, &SearchSheet::showProgress);
    connect(m_model, &SearchModel::progressed, this, [this, &workspace, here, conversation, skipped] {
        if (m_model->isSearching())
            return;
        workspace.core.call<qint64>(
            this,
            [scope = here->isChecked() ? conversation : QString()](core::Client& client) {
                return client.integrity().skipped(scope);
            },
            [skipped](const Result<qint64>& rows) { showSkipped(skipped, rows ? *rows : 0); });
    });
    connect(m_hits, &ListPane::rowChosen, this, [this](int row) {
        const core::Entry entry = m_model->hit(row);
        accept();
        Q_EMIT chosen(entry);
    });
}

void SearchSheet::showProgress() {
    m_progress->setVisible(m_model->isSearching());
    m_progress->setValue(m_model->percent());
    if (m_query->text().trimmed().isEmpty())
        m_hits->emptyState().setContent(tr("Type any part of a message"),
                                        tr("Case and accents do not matter."));
    else if (m_model->isSearching())
        m_hits->emptyState().setContent(tr("Searching…"), {});
    else
        m_hits->emptyState().setContent(tr("Nothing found"), tr("Try fewer words, or a part of a word."));
}

void SearchSheet::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Down && m_query->hasFocus())
        m_hits->focusFirst();
    else
        Sheet::keyPressEvent(event);
}

} // namespace sotto::gui
