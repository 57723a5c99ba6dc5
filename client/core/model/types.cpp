#include "client/core/model/types.h"

#include "client/e2ee/message_bodies.h"
#include "common/protocol/limits.h"

#include <QLocale>

namespace sotto::core {

Result<> checkText(const QString& text) {
    if (text.isEmpty())
        return ErrorCode::EmptyMessage;
    if (text.size() > protocol::MaxTextSize || text.toUtf8().size() > protocol::MaxTextSize)
        return ErrorCode::MessageTooLong;
    return text.isValidUtf16() ? Result<>() : ErrorCode::NotText;
}

bool isGroupId(const QString& conversation) {
    return e2ee::GroupId::fromHex(conversation.trimmed()).has_value();
}

QString sizeInWords(qint64 bytes) {
    return QLocale::c().formattedDataSize(bytes, 1).remove(".0"_L1);
}

} // namespace sotto::core
