#pragma once

#include "common/base/result.h"

#include <QHash>
#include <QStringList>

namespace sotto {

struct Option {
    QString name;
    /// What the help calls its value. Empty for a flag.
    QString value;
    QString help;
    /// Its value where it is not given.
    QString fallback;
    char letter = 0;
};

/// A command line, as CLI11 reads it. Options may stand anywhere before a `--`.
class Arguments {
public:
    /// Every program has --help, -h and --version besides `options`. `words` lack the program's name.
    /// Error::detail is one sentence.
    static Result<Arguments> parse(const QList<Option>& options, const QStringList& words);

    /// The words that belong to no option, a command's name included.
    const QStringList& operands() const { return m_operands; }
    /// The options that were given.
    const QStringList& given() const { return m_given; }
    bool isSet(const QString& option) const { return m_given.contains(option); }
    /// The last one that was given, or the fallback.
    QString value(const QString& option) const;
    QStringList values(const QString& option) const { return m_values.value(option); }

private:
    QStringList m_operands;
    QStringList m_given;
    QHash<QString, QStringList> m_values;
};

/// One line of a help, or two, with `right` starting at `column`.
QString helpRow(const QString& left, const QString& right, int column);
/// Those of `options`, and of the two that every program has.
QString helpRows(QList<Option> options, int column);

} // namespace sotto
