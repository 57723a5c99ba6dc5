#pragma once

#include <QRandomGenerator>
#include <QStringList>

namespace sotto::bench {

/// Invents chat messages: mostly a line, now and then paragraphs, and one in five not in English.
class Prose {
public:
    /// `random` outlives this object.
    explicit Prose(QRandomGenerator& random);

    QString message();
    QString fileName();
    QString emoji();

private:
    QString words(const QStringList& language, int count);

    QRandomGenerator& m_random;
    QStringList m_english;
    QList<QStringList> m_otherLanguages;
    QStringList m_emoji;
};

} // namespace sotto::bench
