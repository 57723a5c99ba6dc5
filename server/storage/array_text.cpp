#include "server/storage/array_text.h"

namespace sotto::server {

QString arrayOf(std::span<const qint64> numbers) {
    QByteArray text = "{";
    for (const qint64 number : numbers)
        text += QByteArray::number(number) + ',';
    if (!numbers.empty())
        text.chop(1);
    return QString::fromLatin1(text + '}');
}

} // namespace sotto::server
