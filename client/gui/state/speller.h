#pragma once

#include <QFutureWatcher>
#include <QObject>

namespace sotto::gui {

/// Hunspell's dictionaries for the user's languages. They are loaded when the first word is typed, off the
/// window's thread.
class Speller : public QObject {
    Q_OBJECT

public:
    Speller();

    void setEnabled(bool enabled);
    /// False until the dictionaries are there, and for a word in a script that none of them has.
    bool isMisspelt(const QString& word);
    QStringList suggestions(const QString& word) const;

Q_SIGNALS:
    void changed();

private:
    struct Dictionary;
    using Dictionaries = QList<std::shared_ptr<Dictionary>>;

    static Dictionaries load(const QStringList& languages);

    QFutureWatcher<Dictionaries> m_loading;
    Dictionaries m_dictionaries;
    bool m_isEnabled = true;
    bool m_hasAsked = false;
};

} // namespace sotto::gui
