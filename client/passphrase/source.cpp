#include "client/passphrase/source.h"

#include "client/passphrase/rules.h"
#include "client/platform/console.h"
#include "common/base/text.h"

#include <QFile>

namespace sotto::passphrase {
namespace {

/// The longest passphrase in the widest characters, with a byte order mark and a line end.
constexpr qsizetype LongestLine = (4 * Longest) + 5;

Result<Phrase> firstLineOf(const QString& path) {
    QFile file(path);
    SecretBytes buffer(LongestLine + 2);
    const bool isOpen = file.open(QIODevice::ReadOnly | QIODevice::Unbuffered);
    const qint64 size =
        isOpen ? file.readLine(reinterpret_cast<char*>(buffer.writable().data()), buffer.size()) : 0;
    if (!isOpen)
        return Error{
            ErrorCode::FileUnreadable,
            u"Cannot read %1 (%2). Check the passphrase file's path."_s.arg(path, file.errorString())};
    if (size > LongestLine)
        return Error{ErrorCode::TooLarge,
                     u"The first line of %1 is too long for a passphrase. Check the path."_s.arg(path)};

    ByteView line = withoutByteOrderMark(buffer.view().first(std::max<qint64>(size, 0)));
    for (const char end : {'\n', '\r'})
        line = line.chopped(line.endsWith(end) ? 1 : 0);
    if (line.isEmpty())
        return Error{ErrorCode::EmptyPassphrase,
                     u"The first line of %1 is empty. Put the passphrase there."_s.arg(path)};
    return Phrase::from(line, u"The passphrase in %1"_s.arg(path));
}

Result<Phrase> askOnTerminal(const QString& prompt) {
    return Phrase::from(platform::askHidden(prompt).view(), u"What the terminal sent"_s);
}

} // namespace

Result<Phrase> Phrase::from(ByteView bytes, const QString& origin) {
    auto text = decodeUtf8(bytes);
    if (!text)
        return Error{ErrorCode::NotText,
                     origin + " is not UTF-8. Convert it to UTF-8. If it worked in Sotto 0.1, see "
                              "\"Upgrading\" in the changelog."_L1};
    wipe(text->data(), text->size() * sizeof(QChar));
    Phrase phrase;
    phrase.m_bytes.append(bytes);
    return phrase;
}

Result<Source> Source::open(const QString& file, const char* variable) {
    const char* value = std::getenv(variable);
    Source source;
    if (file.isEmpty() && value == nullptr)
        return source;
    auto phrase = file.isEmpty() ? Phrase::from(value, QString::fromLatin1(variable)) : firstLineOf(file);
    if (!phrase)
        return phrase.error();
    source.m_given = std::move(*phrase);
    return source;
}

bool Source::isAvailable() const {
    return m_given || platform::canAskUser();
}

Result<Phrase> Source::toUnlock(const QString& prompt) const {
    return m_given ? Phrase::from(m_given->asGiven().view(), {}) : askOnTerminal(prompt);
}

Result<Phrase> Source::toChoose() const {
    auto chosen = toUnlock(u"Choose a passphrase: "_s);
    if (!chosen)
        return chosen;
    if (const QString objection = objectionTo(chosen->text()); !objection.isEmpty())
        return Error{ErrorCode::WrongPassphrase, objection};
    const auto repeated = toUnlock(u"Type it again: "_s);
    if (!repeated || repeated->asGiven().view() != chosen->asGiven().view())
        return Error{ErrorCode::WrongPassphrase, u"The two passphrases differ. Try again."_s};
    return chosen;
}

} // namespace sotto::passphrase
