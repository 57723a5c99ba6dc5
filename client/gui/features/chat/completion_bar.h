#pragma once

#include "client/gui/features/chat/composer.h"
#include "client/gui/widgets/controls.h"
#include "client/text/folding.h"

namespace sotto::gui {

/// Offers the people that the @word at the composer's cursor may mean, or the emoji for a :word. Tab takes
/// the first, and so does Enter while a name is only half typed.
class CompletionBar : public QWidget {
    Q_OBJECT

public:
    struct Person {
        QString name;
        QString displayName;
    };

    explicit CompletionBar(Composer& composer);

    void setPeople(const QList<Person>& people) { m_people = people; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Choice {
        QString label;
        QString insertion;
    };

    void suggest();
    QList<Choice> peopleFor(const QString& typed);
    static QList<Choice> emojiFor(const QString& typed);
    void complete(qsizetype place);

    Composer& m_composer;
    QList<Person> m_people;
    text::Folding m_folding;
    /// What a choice replaces.
    QString m_typed;
    QList<Choice> m_choices;
    QList<QPushButton*> m_buttons;
};

} // namespace sotto::gui
