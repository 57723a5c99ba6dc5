#include "common/arguments/arguments.h"

#include "common/base/literals.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace sotto {
namespace {

QList<Option> withStandardOnes(QList<Option> options) {
    options.append({u"help"_s, {}, u"Print this help."_s, {}, 'h'});
    options.append({u"version"_s, {}, u"Print the version, and which library does which cryptography."_s});
    return options;
}

/// CLI11 gives a meaning to `++`, to `[a,b]` and to `--name=`, and a user's text must stay text. A zero
/// behind them hides it.
std::string guarded(const QString& word) {
    const bool needsGuard =
        word == "++"_L1 || word.endsWith(u']') || word.endsWith(u'=') || word.endsWith(u'\0');
    return needsGuard ? word.toStdString() + '\0' : word.toStdString();
}

QStringList unguarded(const CLI::Option& option) {
    QStringList words;
    for (const std::string& word : option.results())
        words.append(QString::fromUtf8(word.data(), std::ssize(word) - (word.ends_with('\0') ? 1 : 0)));
    return words;
}

void declare(CLI::App& parser, const Option& option) {
    const std::string names =
        (option.letter != 0 ? std::string{'-', option.letter, ','} : "") + "--" + option.name.toStdString();
    if (option.value.isEmpty())
        parser.add_flag(names)->disable_flag_override();
    else
        parser.add_option(names)->take_all();
}

} // namespace

Result<Arguments> Arguments::parse(const QList<Option>& options, const QStringList& words) {
    CLI::App parser;
    parser.set_help_flag();
    parser.allow_windows_style_options(false)->allow_extras();
    const QList<Option> all = withStandardOnes(options);
    for (const Option& option : all)
        declare(parser, option);
    const CLI::Option* operands = parser.add_option("operands")->expected(0, -1)->allow_extra_args();

    std::vector<std::string> backwards;
    std::transform(words.rbegin(), words.rend(), std::back_inserter(backwards), guarded);
    try {
        parser.parse(backwards);
    } catch (const CLI::ParseError& mistake) {
        return Error{ErrorCode::Malformed, u"An option lacks its value, or takes none (%1)."_s.arg(
                                               QString::fromUtf8(mistake.what()).trimmed())};
    }
    if (parser.remaining_size() > 0)
        return Error{ErrorCode::Malformed,
                     u"Unknown option \"%1\"."_s.arg(
                         QString::fromUtf8(parser.remaining().front().c_str()).section(u'=', 0, 0))};

    Arguments arguments;
    arguments.m_operands = unguarded(*operands);
    for (const Option& option : all) {
        const QStringList values = unguarded(*parser.get_option("--" + option.name.toStdString()));
        if (!values.isEmpty())
            arguments.m_given.append(option.name);
        arguments.m_values.insert(option.name, values.isEmpty() ? QStringList{option.fallback} : values);
    }
    return arguments;
}

QString Arguments::value(const QString& option) const {
    const QStringList all = values(option);
    return all.value(all.size() - 1);
}

QString helpRow(const QString& left, const QString& right, int column) {
    const QString start = "  "_L1 + left;
    return (start.size() < column ? start.leftJustified(column) : start + u'\n' + QString(column, u' ')) +
           right + u'\n';
}

QString helpRows(QList<Option> options, int column) {
    QString rows;
    for (const Option& option : withStandardOnes(std::move(options))) {
        const QString letter = option.letter != 0 ? u"-%1, "_s.arg(QLatin1Char(option.letter)) : QString();
        rows += helpRow(letter + u"--%1 %2"_s.arg(option.name, option.value), option.help, column);
    }
    return rows;
}

} // namespace sotto
