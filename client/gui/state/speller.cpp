#include "client/gui/state/speller.h"

#include "common/base/literals.h"

#include <QCoreApplication>
#include <QFile>
#include <QLocale>
#include <QStandardPaths>
#include <QStringEncoder>
#include <QtConcurrentRun>

#include <hunspell.hxx>

namespace sotto::gui {
namespace {

constexpr qsizetype MostDictionaries = 3;
constexpr qsizetype MostSuggestions = 6;

/// The system's, or else the one that came with the program.
QString dictionaryFor(const QLocale& locale) {
    for (const QString& folder : QStandardPaths::standardLocations(QStandardPaths::GenericDataLocation) +
                                     QStringList{QCoreApplication::applicationDirPath()}) {
        if (QString path = u"%1/hunspell/%2.dic"_s.arg(folder, locale.name()); QFile::exists(path))
            return path;
    }
    return {};
}

} // namespace

struct Speller::Dictionary {
    Dictionary(const QString& words, const QLocale& locale)
        : hunspell(QFile::encodeName(words.chopped(3) + "aff"_L1).constData(),
                   QFile::encodeName(words).constData()),
          script((locale.nativeLanguageName() + u'a').front().script()), encoder(hunspell.get_dic_encoding()),
          decoder(hunspell.get_dic_encoding()) {}

    std::string encoded(const QString& word) { return QByteArray(encoder(word)).toStdString(); }

    Hunspell hunspell;
    QChar::Script script;
    QStringEncoder encoder;
    QStringDecoder decoder;
};

Speller::Speller() {
    connect(&m_loading, &QFutureWatcherBase::finished, this, [this] {
        m_dictionaries = m_loading.result();
        Q_EMIT changed();
    });
}

Speller::Dictionaries Speller::load(const QStringList& languages) {
    Dictionaries found;
    QStringList paths;
    for (const QString& language : languages) {
        const QLocale locale(language == "C"_L1 ? u"en"_s : language);
        const QString path = dictionaryFor(locale);
        if (path.isEmpty() || paths.contains(path) || found.size() == MostDictionaries)
            continue;
        paths.append(path);
        if (auto dictionary = std::make_shared<Dictionary>(path, locale); dictionary->encoder.isValid())
            found.append(std::move(dictionary));
    }
    return found;
}

void Speller::setEnabled(bool enabled) {
    if (std::exchange(m_isEnabled, enabled) != enabled)
        Q_EMIT changed();
}

bool Speller::isMisspelt(const QString& word) {
    if (m_isEnabled && !std::exchange(m_hasAsked, true))
        m_loading.setFuture(QtConcurrent::run(&Speller::load, QLocale::system().uiLanguages()));
    const auto hasScript = [&](const auto& dictionary) {
        return dictionary->script == word.front().script();
    };
    const auto knows = [&](const auto& dictionary) {
        return dictionary->hunspell.spell(dictionary->encoded(word));
    };
    return m_isEnabled && std::ranges::any_of(m_dictionaries, hasScript) &&
           std::ranges::none_of(m_dictionaries, knows);
}

QStringList Speller::suggestions(const QString& word) const {
    QStringList words;
    for (const auto& dictionary : m_dictionaries) {
        for (const std::string& suggestion : dictionary->hunspell.suggest(dictionary->encoded(word)))
            words.append(dictionary->decoder(QByteArrayView(suggestion)));
    }
    words.removeDuplicates();
    return words.mid(0, MostSuggestions);
}

} // namespace sotto::gui
