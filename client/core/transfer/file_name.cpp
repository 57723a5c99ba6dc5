#include "client/core/transfer/file_name.h"

#include "common/base/literals.h"

#include <QRegularExpression>

namespace sotto::core {
namespace {

QString harmlessOnWindows(QString name) {
    constexpr auto AnyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression Forbidden(uR"([<>:"|?*]|[. ]$)"_s);
    // Devices, whatever extension follows, and what Explorer takes for a folder's own settings.
    static const QRegularExpression Reserved(
        uR"(^((con|prn|aux|nul|con(in|out)\$|(com|lpt)[0-9\x{B9}\x{B2}\x{B3}]) *(\.|$)|(desktop\.ini|autorun\.inf)$))"_s,
        AnyCase);
    // Explorer hides these extensions, and may call the host that such a file names as soon as it lists it.
    static const QRegularExpression ActsUnopened(
        uR"(\.(lnk|url|website|scf|pif|local|(desk)?theme(pack)?|)"
        R"((appref|library|search|searchconnector|settingcontent)-ms|\{.*\})$)"_s,
        AnyCase);

    name.replace(Forbidden, u"_"_s);
    if (name.contains(Reserved))
        name.prepend(u'_');
    return name.contains(ActsUnopened) ? name + ".download"_L1 : name;
}

QString harmlessName(const QString& offered, NameRules rules) {
    // Control characters, line breaks, and the direction controls that can make "gpj.exe" read "exe.jpg".
    static const QRegularExpression Misleading(
        uR"([\p{Cc}\p{Zl}\p{Zp}\x{202A}-\x{202E}\x{2066}-\x{2069}\\])"_s);

    QString name = offered.section(u'/', -1, -1, QString::SectionSkipEmpty).replace(Misleading, u"_"_s);
    if (name.trimmed().isEmpty() || name.count(u'.') == name.size())
        return u"file"_s;
    if (rules.ofWindows)
        name = harmlessOnWindows(name);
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
    // Cutting must not bare an end that means something.
    if (rules.ofWindows && ending.isEmpty() && !stem.isEmpty() && stem.size() < name.size())
        stem.replace(stem.size() - (stem.back().isLowSurrogate() ? 2 : 1), 2, u'_');
    return stem + ending;
}

} // namespace sotto::core
