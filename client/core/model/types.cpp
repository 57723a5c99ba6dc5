#include "client/core/model/types.h"

#include "client/e2ee/message_bodies.h"
#include "client/text/markup.h"
#include "common/protocol/limits.h"
#include "common/protocol/room_entry.h"

#include <QLocale>

namespace sotto::core {

Result<> checkText(const QString& text) {
    if (text.isEmpty())
        return ErrorCode::EmptyMessage;
    if (text.size() > protocol::MaxTextSize || text.toUtf8().size() > protocol::MaxTextSize)
        return ErrorCode::MessageTooLong;
    return text.isValidUtf16() ? Result<>() : ErrorCode::NotText;
}

std::optional<bool> formattedFlag(const QString& text, Markup markup) {
    return markup == Markup::Markdown && text::hasMarkup(text) ? std::optional(true) : std::nullopt;
}

bool isGroupId(const QString& conversation) {
    return e2ee::GroupId::fromHex(conversation.trimmed()).has_value();
}

bool isRoomId(const QString& conversation) {
    const auto id = e2ee::GroupId::fromHex(conversation.trimmed());
    return id && protocol::isRoomId(*id);
}

QString threadName(const QString& conversation, const QString& root) {
    return conversation + u'/' + root;
}

QString chatOf(const QString& name) {
    return rootOf(name).isEmpty() ? name : name.first(name.indexOf(u'/'));
}

QString rootOf(const QString& name) {
    const qsizetype slash = name.indexOf(u'/');
    return slash > 0 && isGroupId(name.first(slash)) ? name.sliced(slash + 1) : QString();
}

bool Entry::showsIn(const QString& name) const {
    const QString root = rootOf(name);
    return conversation == chatOf(name) && (root.isEmpty() ? !isAside : thread == root || id == root);
}

QString sizeInWords(qint64 bytes) {
    return QLocale::c().formattedDataSize(bytes, 1).remove(".0"_L1);
}

} // namespace sotto::core
