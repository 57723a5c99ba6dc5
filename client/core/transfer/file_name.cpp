#include "client/core/transfer/file_name.h"

#include "common/base/literals.h"

#include <QRegularExpression>

namespace sotto::core {
namespace {

QString harmlessName(const QString& offered, NameRules rules) {
    // Control characters, line breaks, and the direction controls that can make "gpj.exe" read "exe.jpg".
    static const QRegularExpression Misleading(
        uR"([\p{Cc}\p{Zl}\p{Zp}\x{202A}-\x{202E}\x{2066}-\x{2069}\\])"_s);
    static const QRegularExpression NotOnWindows(uR"([<>:"|?*]|[. ]$)"_s);

    QString name = offered.section(u'/', -1, -1, QString::SectionSkipEmpty).replace(Misleading, u"_"_s);
    if (name.trimmed().isEmpty() || name.count(u'.') == name.size())
        return u"file"_s;
    if (rules.windowsCharactersOnly)
        name.replace(NotOnWindows, u"_"_s);
    // Saved in a home folder, a hidden file could pass for a shell's start-up script.
    return name.startsWith(u'.') ? u'_' + name : name;
}

} // namespace

QString safeFileName(const QString& offered, int copy, NameRules rules) {
    static const QRegularExpression Extension(uR"((\.tar)?\.[^. ]{1,20}$)"_s);
    const QString name = harmlessName(offered, rules);
    const QString extension = Extension.match(name).captured();
    const QString ending = (copy > 1 ? u" (%1)"_s.arg(copy) : QString()) + extension;

    QString stem = name.chopped(extension.size());
    while (!stem.isEmpty() && (stem + ending).toUtf8().size() > rules.longest)
        stem.chop(stem.back().isLowSurrogate() ? 2 : 1);
    return stem + ending;
}

} // namespace sotto::core
