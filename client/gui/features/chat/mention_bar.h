#pragma once

#include "client/gui/features/chat/composer.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// Offers the members whose names begin as the @word at the composer's cursor does. Tab takes the first,
/// and so does Enter while a name is only half typed.
class MentionBar : public QWidget {
    Q_OBJECT

public:
    explicit MentionBar(Composer& composer);

    void setNames(const QStringList& names) { m_names = names; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void suggest();
    void complete(const QString& name);

    Composer& m_composer;
    QStringList m_names;
    QString m_typed;
    QList<QPushButton*> m_choices;
};

} // namespace sotto::gui
