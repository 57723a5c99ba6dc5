#include "common/protocol/user_name.h"

#include "common/protocol/limits.h"

namespace sotto::protocol {

Result<QString> normalizeUserName(const QString& typed) {
    const QString name = typed.trimmed();
    // Checked before folding case, which would turn the Kelvin sign into a k.
    for (const char32_t character : name.toUcs4()) {
        const bool allowed = character < 0x80 && (QChar::isLetterOrNumber(character) || character == U'.' ||
                                                  character == U'_' || character == U'-');
        if (!allowed)
            return Error{ErrorCode::NameCharacter, QString::fromUcs4(&character, 1)};
    }
    if (name.isEmpty())
        return ErrorCode::NameEmpty;
    if (name.size() > MaxNameLength)
        return ErrorCode::NameTooLong;
    return name.toLower();
}

bool isUserName(const QString& name) {
    const auto normal = normalizeUserName(name);
    return normal && *normal == name;
}

} // namespace sotto::protocol
